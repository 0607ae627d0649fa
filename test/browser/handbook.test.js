import { join } from 'node:path';
import { describe, test } from 'vitest';
import { handbookOf } from '../../src/analysis/handbook/handbook.ts';
import { handbookFiles } from '../../src/analysis/handbook/output/files.ts';
import { modelOf } from '../support/app.js';
import { ROOT } from '../support/available.js';
import {
  browserAvailable,
  expect,
  expectAccessible,
  PHONE,
  press,
  servedForAll,
} from './support.js';

const EXPENSES = join(ROOT, 'examples/expenses');
const SIZES = [['a desktop'], ['a phone', PHONE]];

/** The words that reach beyond their box. */
function spilledWords(page) {
  return page.locator('.diagram .box').evaluateAll((boxes) =>
    boxes.flatMap((box) => {
      const { width } = box.querySelector('.outline').getBBox();
      const texts = [...box.querySelectorAll('text')];
      return texts.filter((text) => text.getBBox().width > width).map((text) => text.textContent);
    }),
  );
}

describe.skipIf(!browserAvailable)('the handbook', () => {
  const site = servedForAll(EXPENSES);

  test('shows each person their part', async () => {
    const eve = await site.open('Eve', '/');
    await eve.getByRole('link', { name: 'Handbook' }).click();
    await expect(eve.locator('.handbook h2')).toHaveCount(9);
    await expect(eve.getByRole('cell', { name: 'If the claimant is you.' })).toBeVisible();
    await expect(eve.locator('.handbook')).not.toContainText(/audit note|payments_|spending/i);
    await eve.getByRole('link', { name: 'Business constants and limits' }).click();
    await expect(eve.getByRole('rowheader', { name: 'Meal cap' })).toBeInViewport();
    await expectAccessible(eve);

    const fay = await site.open('Fay', '/_/handbook', PHONE);
    await expect(fay.getByRole('rowheader', { name: 'Audit note' })).toBeVisible();
    await expectAccessible(fay);
  });

  test.each(SIZES)("shows a record's place on the state diagram, on %s", async (_, options) => {
    const page = await site.open('Eve', '/claims', options);
    await page.getByText('Client workshop in Galway').click();
    await press(page, 'Show on the diagram');
    const dialog = page.getByRole('dialog');
    await expect(dialog).toContainText('is now in the state “Paid”');
    await expect(dialog.locator('.current')).toHaveText('Paid');
    await expect(dialog.locator('.current')).toBeInViewport();
    await expect(dialog.getByRole('img')).toHaveAccessibleDescription(/Submit: from “Draft”/);
    expect(await spilledWords(page)).toEqual([]);
    await expectAccessible(page);
  });

  test.each(SIZES)('is accessible as the page that `docs` writes, on %s', async (_, options) => {
    const files = handbookFiles(handbookOf(modelOf(EXPENSES)));
    const page = await site.open(null, null, options);
    await page.setContent(files.find(({ name }) => name === 'handbook.html').text);
    await expect(page.getByRole('img', { name: 'States of “Expense claim”' })).toBeVisible();
    expect(await spilledWords(page)).toEqual([]);
    await expectAccessible(page);
    await page.emulateMedia({ media: 'print', colorScheme: 'dark' });
    await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(255, 255, 255)');
  });
});
