import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { BILLING, pagesOf } from '../documents/support.js';
import { PDF_READERS } from '../support/available.js';
import {
  browserAvailable,
  expect,
  expectAccessible,
  expectState,
  press,
  servedForAll,
} from './support.js';

describe.skipIf(!browserAvailable || !PDF_READERS)('documents', () => {
  const site = servedForAll(BILLING);

  async function saved(page, name) {
    const [file] = await Promise.all([page.waitForEvent('download'), press(page, name)]);
    return {
      name: file.suggestedFilename(),
      pages: pagesOf({ bytes: readFileSync(await file.path()) }),
    };
  }

  test('are saved from selected rows and from a record, subscribed to, and previewed', async () => {
    const page = await site.open('Una', '/invoices');
    for (const number of ['INV-0001', 'INV-0002'])
      await page.getByRole('row', { name: number }).getByRole('checkbox').check();
    expect(await saved(page, 'Copy')).toEqual({
      name: 'Invoices.pdf',
      pages: [expect.stringContaining('INV-0001'), expect.stringContaining('INV-0002')],
    });
    await page.getByRole('link', { name: 'INV-0002' }).click();
    await press(page.locator('.record-actions'), 'Issue');
    await expectState(page, 'Issued');
    expect(await saved(page, 'Original')).toMatchObject({ name: 'INV-0002.pdf' });
    await press(page, 'Reminder');
    await expect(page.getByText('This record has no date')).toBeVisible();

    await page.goto('/due');
    await press(page, 'Subscribe');
    await press(page, 'Create address');
    const address = await page.getByRole('dialog').getByRole('textbox').inputValue();
    expect(await (await fetch(address)).text()).toContain('SUMMARY:INV-0001');
    await page.keyboard.press('Escape');
    await press(page, 'Subscribe');
    await expectAccessible(page);
    await press(page, 'Revoke address');
    await expect(page.getByText('The address no longer works.')).toBeVisible();
    expect((await fetch(address)).status).toBe(404);

    await page.getByRole('link', { name: 'Documents' }).click();
    await page.getByLabel('Document', { exact: true }).selectOption('Invoice: Original');
    const save = (text) => writeFileSync(join(site.folder(), 'parts.typ'), text);
    save('#let greeting = nothing');
    await expect(page.getByRole('alert').filter({ hasText: 'parts.typ:1' })).toBeVisible();
    expect(page.mishaps.splice(0)).toContainEqual(expect.stringMatching(/^500 .*original$/));
    save('#let greeting = "Howdy"');
    const framed = await page.request.get(await page.getByTitle('Preview').getAttribute('src'));
    expect(pagesOf({ bytes: await framed.body() })[0]).toContain('INV-0002 Howdy Acme');
  });
});
