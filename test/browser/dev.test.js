import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, onTestFinished, test } from 'vitest';
import { startDev } from '../../src/server/dev.ts';
import { SHARED } from '../support/available.js';
import { temporaryFolder } from '../support/databases.js';
import {
  browserAvailable,
  browserForAll,
  expect,
  expectAccessible,
  servedForAll,
  WORKSHOP,
} from './support.js';

describe.skipIf(!browserAvailable)('an application under dev', () => {
  const site = servedForAll(WORKSHOP);

  test('a save that plays the demo anew leaves the author where and who they were', async () => {
    const page = await site.open('Una', '/jobs');
    await expect(page.getByRole('link', { name: 'J-001' })).toBeVisible();
    const demo = join(site.folder(), 'demo.yaml');
    writeFileSync(demo, readFileSync(demo, 'utf8').replace('Mend the gate', 'Mend the fence'));
    await expect(page.getByRole('row', { name: 'Mend the fence' })).toBeVisible();
    await expect(page.getByRole('button', { name: 'Una Sample' })).toBeVisible();
    await expect(page.getByRole('dialog')).toBeHidden();
  });
});

describe.skipIf(!browserAvailable || !SHARED)('a blank specification under dev', () => {
  const newPage = browserForAll();

  test('shows nine points, follows each save, and outlives a broken one', async () => {
    const folder = temporaryFolder();
    const file = join(folder.path, 'blank.md');
    const blank = readFileSync(join(SHARED, 'specs/blank.md'), 'utf8');
    writeFileSync(file, blank);
    const server = await startDev(file, 0, () => {});
    onTestFinished(() => server.close().then(folder.remove));
    const page = await newPage(server.url);
    await page.goto('/');
    await expect(page.getByText('Unspecified', { exact: true })).toHaveCount(9);
    await expect(page.locator('.point pre')).toHaveCount(9);

    // The author pastes the first example over "not shown".
    await page.getByRole('button', { name: 'app.md' }).click();
    const named = blank.replace('not shown', await page.locator('.point pre').first().innerText());
    writeFileSync(file, named);
    await expect(page.getByText('1 of 9 points specified')).toBeVisible();
    await expect(page.getByRole('link', { name: 'Equipment loans' })).toBeVisible();

    writeFileSync(file, named.replace('Equipment', 'Tool').replace('timezone:', 'timezon:'));
    const overlay = page.getByRole('dialog', { name: '1 error in the specification' });
    await expect(overlay).toContainText('blank.md:11:1');
    await expect(overlay.locator('mark')).toHaveText('timezon');
    await expectAccessible(page);
    await page.reload();
    await overlay.getByRole('button', { name: 'Close' }).click();
    await expect(page.getByRole('link', { name: 'Equipment loans' })).toBeVisible();

    writeFileSync(file, named.replace('Equipment', 'Tool'));
    await expect(page.getByRole('link', { name: 'Tool loans' })).toBeVisible();
    await expect(page.getByText('error in the specification')).toBeHidden();
  });
});
