import { describe, test } from 'vitest';
import { startApp } from '../support/app.js';
import {
  browserAvailable,
  browserForAll,
  expect,
  expectAccessible,
  PHONE,
  press,
  signedIn,
} from './support.js';

const SHOP = `
entities:
  Order: { fields: { vat: { type: percent, default: =VAT }, size: { type: integer, max: =LIMIT } } }
roles:
  boss: { grants: [{ entity: Order, can: [read, create] }] }
constants:
  VAT: { value: 0.2, type: percent, label: VAT, editableBy: [boss], max: 0.5 }
  LIMIT: { value: 10, label: Limit, editableBy: [boss] }
`;

describe.skipIf(!browserAvailable)('administration', () => {
  const newPage = browserForAll();

  test('an editor changes a setting, and an administrator erases a person', async () => {
    const site = await startApp(SHOP);
    const boss = await site.person('Boss', ['boss', 'admin']);
    const page = await signedIn(newPage, site, boss);
    await page.goto('/');
    await page.getByRole('link', { name: 'Settings' }).click();
    await expect(page.getByLabel('VAT')).toHaveValue('20');
    await page.getByLabel('VAT').fill('60');
    await press(page, 'Save');
    await expect(page.locator('.field-error')).toContainText('50%');
    await page.screenshot({ path: '/tmp/shots/erase-settings.png' });
    await page.getByLabel('VAT').fill('19');
    await press(page, 'Save');
    await expect(page.getByText('Saved')).toBeVisible();
    expect((await boss.create('Order', {})).vat).toBe('0.1900');

    const eve = await site.person('Eve', [], { active: false });
    await page.setViewportSize(PHONE.viewport);
    await expectAccessible(page);
    await page.goto(`/_/records/User/${eve.id}`);
    await press(page, 'Erase personal data');
    await page.screenshot({ path: '/tmp/shots/erase-dialog.png' });
    await press(page.getByRole('dialog'), 'Erase personal data');
    await expect(page.getByText('Their personal data was erased.')).toBeVisible();
    await expect(page.locator('.timeline')).toContainText('Erased data');
    await expect(page.locator('main')).not.toContainText(/\beve\b/i);
    await page.setViewportSize({ width: 1280, height: 800 });
    await page.screenshot({ path: '/tmp/shots/erase-done.png' });
    await page.goto('/_/audit');
    await expect(page.getByRole('row', { name: 'Personal data erased' })).toContainText('Boss');
    await expect(page.getByRole('row', { name: 'Settings changed' })).toContainText('VAT');
    await page.screenshot({ path: '/tmp/shots/erase-audit.png' });
  });
});
