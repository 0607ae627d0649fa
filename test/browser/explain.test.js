import { join } from 'node:path';
import { describe, test } from 'vitest';
import { ROOT } from '../support/available.js';
import {
  browserAvailable,
  expect,
  expectAccessible,
  PHONE,
  press,
  servedForAll,
} from './support.js';

const partOf = (page, source) =>
  page.locator('.part:visible').filter({ has: page.getByText(source, { exact: true }) });

async function claimOf(page, values) {
  const data = { purpose: 'Parking', ...values };
  const response = await page.request.post('/api/records/Claim', { data, failOnStatusCode: true });
  return (await response.json()).id;
}

describe.skipIf(!browserAvailable)('"Why?" under dev', () => {
  const site = servedForAll(join(ROOT, 'examples/expenses'));

  test('opens the rule that refused an action', async () => {
    const page = await site.open('Eve');
    await page.goto(`/claims/${await claimOf(page)}`);
    await press(page, 'Submit');
    await press(page.locator('.toast'), 'Why?');
    const dialog = page.getByRole('dialog');
    await expect(dialog).toContainText(/The rule hasLines does not hold.*app\.yaml:\d+/);
    await expect(partOf(page, 'record.lines.size()').locator('.part-value')).toHaveText('0');
    await expectAccessible(page);
  });

  test('opens the constraint that refused a form, and keeps the form', async () => {
    const page = await site.open('Eve', '/_/records/Claim/new', PHONE);

    await page.locator('button[type=submit]').click();
    await press(page, 'Why?');
    await expect(page.getByRole('dialog')).toContainText('The field purpose is required.');
    await expectAccessible(page);
    await press(page.getByRole('dialog'), 'Close');
    await expect(page.getByRole('button', { name: 'Why?' })).toBeFocused();
  });

  test("opens a record's hidden fields and actions", async () => {
    const page = await site.open('Mia', '/_/records/Claim', PHONE);
    await page.getByText('Client workshop in Galway').click();
    await press(page, 'Why?');
    const hidden = page.getByRole('dialog').locator('section', { hasText: 'Hidden fields' });
    await hidden.getByText('Audit note').click();
    await expect(hidden).toContainText('does not cover the field auditNote');
    await expect(partOf(page, 'record.claimant.manager')).toContainText('Mia Mockup');
    await expectAccessible(page);
  });

  test('tells why a record that exists is not found', async () => {
    const id = await claimOf(await site.open('Eve'));
    const page = await site.open('Oli', `/claims/${id}`);
    await press(page, 'Why?');
    await expect(partOf(page, 'record.claimant')).toContainText('Eve Example');
    await expect(partOf(page, 'user')).toContainText('Oli Sample');
  });
});
