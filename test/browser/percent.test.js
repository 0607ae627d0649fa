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
});
