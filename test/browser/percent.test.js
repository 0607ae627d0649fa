import { describe, test } from 'vitest';
import { startApp } from '../support/app.js';
import { browserAvailable, browserForAll, expect, press, signedIn } from './support.js';

const OFFERS = `
entities:
  Offer:
    fields: { name: text, discount: { type: percent, max: 0.5 } }
roles:
  clerk:
    grants: [{ entity: Offer, can: [read, create, update] }]
`;

describe.skipIf(!browserAvailable)('a percent field', () => {
  const newPage = browserForAll();

  test('is typed, shown and filtered as a percentage', async () => {
    const site = await startApp(OFFERS);
    const clerk = await site.person('Clerk', ['clerk']);
    await clerk.create('Offer', { name: 'Small', discount: '0.09' });
    const page = await signedIn(newPage, site, clerk);

    await page.goto('/_/records/Offer/new');
    await page.getByLabel('Name').fill('Large');
    for (const [typed, complaint] of [
      ['12.345', 'Use at most 2 decimal places.'],
      ['60', '50%'],
    ]) {
      await page.getByLabel('Discount').fill(typed);
      await press(page, 'Create');
      await expect(page.locator('.field-error')).toContainText(complaint);
    }
    await page.getByLabel('Discount').fill('15.5 %');
    await page.getByLabel('Name').focus();
    await expect(page.getByLabel('Discount')).toHaveValue('15.5');
    await press(page, 'Create');
    await expect(page.getByText('15.5%').first()).toBeVisible();
    const { items } = await clerk.list('Offer', { sort: 'discount' });
    expect(items.map(({ discount }) => discount)).toEqual(['0.0900', '0.1550']);

    await page.goto('/_/records/Offer');
    await expect(page.locator('td[data-field="discount"]')).toHaveText(['15.5%', '9%']);
    await press(page, 'Filter');
    await page.getByText('Discount', { exact: true }).last().click();
    await page.getByLabel('Condition').selectOption('below');
    await page.getByLabel('Value').fill('10');
    await press(page, 'Apply');
    await expect(page.locator('td[data-field="discount"]')).toHaveText(['9%']);
  });

  test('in German, the form and the import preview show a decimal comma', async () => {
    const site = await startApp(`purpose: { locale: de }${OFFERS.replace('update', 'import')}`);
    const page = await signedIn(newPage, site, await site.person('Clerk', ['clerk']));
    await page.goto('/_/records/Offer/new');
    await page.getByLabel('Discount').fill('1.5');
    await press(page, 'Anlegen');
    await expect(page.locator('.field-error')).toContainText('eine Zahl wie 12,5 ein');

    await page.goto('/_/import/Offer');
    const file = {
      name: 'a.csv',
      mimeType: 'text/csv',
      buffer: Buffer.from('name;discount\nA;0,125\n'),
    };
    await page.locator('input[type=file]').setInputFiles(file);
    await expect(page.getByText('0,125 → 12,5 %')).toBeVisible();
  });
});
