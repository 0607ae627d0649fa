import { join } from 'node:path';
import { describe, test } from 'vitest';
import { ROOT } from '../support/available.js';
import {
  browserAvailable,
  expect,
  expectAccessible,
  expectState,
  PHONE,
  press,
  servedForAll,
} from './support.js';

/** Presses Tab until the focus is there, as someone without a mouse would. */
async function tabTo(page, target) {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < 60; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press('Tab');
  }
  throw new Error(`Tab does not reach ${target}`);
}

describe.skipIf(!browserAvailable)('expenses', () => {
  const site = servedForAll(join(ROOT, 'examples/expenses'));

  test('an employee claims by keyboard, a manager approves on a phone, and finance countersigns', async () => {
    const eve = await site.open(null, '/');
    const { keyboard } = eve;
    await tabTo(eve, eve.getByRole('button', { name: 'Eve Example' }));
    await keyboard.press('Enter');
    await expect(eve.getByRole('heading', { name: 'Waiting for me' })).toBeVisible();
    await keyboard.press('Control+k');
    await keyboard.type('new expense');
    await keyboard.press('Enter');
    await expect(eve.getByLabel('Purpose')).toBeFocused();
    await keyboard.type('A month in Oslo');
    await tabTo(eve, eve.getByRole('button', { name: 'Add line' }));
    await keyboard.press('Enter');
    await keyboard.type('2/3/2026');
    await tabTo(eve, eve.getByLabel('Category, line 1'));
    await keyboard.type('Meals');
    await keyboard.press('Tab');
    await keyboard.type('1,200.5');
    await expect(eve.getByText('A meal can be claimed up to 60.00.')).toBeVisible();
    await keyboard.press('Shift+Tab');
    await keyboard.press('ArrowDown');
    await expect(eve.getByText('A meal can be claimed')).toBeHidden();
    await expect(eve.getByLabel('Total')).toHaveText('€1,200.50');
    await keyboard.press('Control+Enter');
    await tabTo(eve, eve.getByRole('button', { name: 'Submit' }));
    await keyboard.press('Enter');
    await expectState(eve, 'Submitted');
    await expect(eve.getByRole('region', { name: 'Where it stands' })).toContainText(
      /Approve.*role Manager.*Remind.*Happens by itself on/,
    );
    await tabTo(eve, eve.getByRole('textbox', { name: 'Comment' }));
    await keyboard.type('Receipt to follow');
    await keyboard.press('Control+Enter');

    const mia = await site.open('Mia', '/', PHONE);
    await mia.getByRole('button', { name: 'Menu' }).tap();
    await mia.getByRole('link', { name: /^Inbox \d+ unread/ }).tap();
    await expect(mia.getByRole('link', { name: 'A month in Oslo' }).first()).toBeVisible();
    await expectAccessible(mia);
    await mia.getByRole('link', { name: /is waiting for you.*A month in Oslo/ }).tap();
    await expect(mia.getByText('Receipt to follow')).toBeVisible();
    await expect(mia.getByRole('button', { name: 'Approve' })).toBeInViewport({ ratio: 1 });
    await mia.getByRole('button', { name: 'Approve' }).tap();
    await expectState(mia, 'Finance review');

    const fay = await site.open('Fay', '/');
    await fay.getByRole('region', { name: 'Waiting for me' }).getByText('A month in Oslo').click();
    await fay.getByRole('link', { name: 'Edit' }).click();
    await expect(fay.getByRole('textbox')).toHaveCount(1);
    await fay.getByLabel('Audit note').fill('For finance only');
    await press(fay, 'Save');
    await press(fay, 'Countersign');
    await expectState(fay, 'Approved');

    // The author plays the bank.
    await fay.getByRole('link', { name: 'Calls and emails' }).click();
    const call = fay.getByRole('listitem').filter({ hasText: /POST.*1200\.50/s });
    await call.getByLabel('Body').fill('{ "id": "PAY-OSLO" }');
    await expectAccessible(fay);
    await press(call, 'Send reply');
    await expectState(eve, 'Paid');
    await expect(eve.getByRole('article')).toContainText('PAY-OSLO');
    await expect(eve.getByRole('article')).not.toContainText(/Audit note|For finance only/);
  });

  test('finance pays by hand after a question, and sees it in the figures', async () => {
    const fay = await site.open('Fay', '/pipeline');
    await press(fay, 'Actions for Airport taxi');
    await fay.getByRole('menuitem', { name: 'Pay by hand' }).click();
    await expect(fay.getByRole('dialog')).toContainText('Have you checked');
    await fay.getByLabel('Reference').fill('TRANSFER-9');
    await fay.keyboard.press('Enter');
    await expect(fay.getByRole('region', { name: 'Paid', exact: true })).toContainText(
      'Airport taxi',
    );
    await fay.getByRole('link', { name: 'Spending' }).click();
    await fay.getByRole('region', { name: 'Paid per month' }).getByRole('link').last().click();
    await expect(fay.getByRole('row', { name: 'Airport taxi' })).toBeVisible();
  });

  test('an administrator sees failed deliveries and timers, but no claim of others', async () => {
    const page = await site.open('Eve', '/_/records/Claim');
    await expect(page.getByRole('row', { name: 'Site survey in Cork' })).toBeVisible();
    await press(page, 'Switch person');
    await page.getByRole('menuitem', { name: 'Ada Admin' }).click();
    await expect(page.getByRole('row', { name: 'Cables' })).toBeVisible();
    await expect(page.getByRole('row', { name: 'Site survey in Cork' })).toBeHidden();
    await page.getByRole('link', { name: 'Deliveries' }).click();
    await press(page, 'Failed');
    await expect(page.getByRole('row', { name: /Payout.*Failed.*422/ })).toBeVisible();
    await expectAccessible(page);
    await page.getByRole('link', { name: 'Timers' }).click();
    await expect(page.getByRole('row', { name: /Remind.*Pending/ }).first()).toBeVisible();
  });
});
