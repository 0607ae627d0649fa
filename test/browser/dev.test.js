import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, onTestFinished, test } from 'vitest';
import { startDev } from '../../src/server/dev.ts';
import { SHARED } from '../support/available.js';
import { temporaryFolder } from '../support/databases.js';
import { notes, notesFolder } from '../support/notes.js';
import {
  browserAvailable,
  browserForAll,
  expect,
  expectAccessible,
  press,
  servedForAll,
  WORKSHOP,
} from './support.js';

describe.skipIf(!browserAvailable)('an application under dev', () => {
  const site = servedForAll(WORKSHOP);

  const edit = (name, change) => {
    const file = join(site.folder(), name);
    writeFileSync(file, change(readFileSync(file, 'utf8')));
  };
  async function confirm(page, scope, name) {
    await press(scope, name);
    await press(page.getByRole('dialog', { name, exact: true }), name);
  }

  test('an edited demo is played on request, and the data before it can be restored', async () => {
    const page = await site.open('Una', '/jobs');
    await expect(page.getByRole('link', { name: 'J-001' })).toBeVisible();
    edit('demo.yaml', (text) => text.replace('Mend the gate', 'Mend the fence'));
    await expect(page.getByText('demo.yaml has changed')).toBeVisible();
    await expect(page.getByRole('row', { name: 'Mend the gate' })).toBeVisible();
    await expectAccessible(page);
    await confirm(page, page, 'Start over');
    // The author stays where and who they were.
    await expect(page.getByRole('row', { name: 'Mend the fence' })).toBeVisible();
    await expect(page.getByRole('button', { name: 'Una Sample' })).toBeVisible();
    await expect(page.getByRole('dialog')).toBeHidden();

    await page.getByRole('link', { name: 'Backups' }).click();
    await expect(page.locator('.backup')).toHaveCount(1);
    await expectAccessible(page);
    await confirm(page, page, 'Restore');
    await expect(page.locator('.backup')).toHaveCount(2);
    await expect(page.getByRole('dialog')).toBeHidden();
    await press(page, 'Dismiss');
    await page.goto('/jobs');
    await expect(page.getByRole('row', { name: 'Mend the gate' })).toBeVisible();
    await expect(page.getByText('demo.yaml has changed')).toBeHidden();
  });
});

describe.skipIf(!browserAvailable)('a save that would lose data', () => {
  const newPage = browserForAll();

  test('shows its plan, and leaves the choice to the author', async () => {
    const folder = notesFolder();
    const server = await startDev(folder.path, 0, () => {});
    onTestFinished(() => server.close().then(folder.remove));
    const page = await newPage(server.url);
    await page.goto('/');
    await page.getByRole('button', { name: 'Una' }).click();
    await page.getByRole('link', { name: 'Notes' }).first().click();
    await expect(page.getByRole('row', { name: 'From the demo' })).toBeVisible();

    folder.write('app.yaml', notes('body: text'));
    const plan = page.getByRole('dialog', { name: 'The specification does not fit the data' });
    await expect(plan).toContainText('write was: text under its new name');
    await expect(plan.getByRole('button', { name: 'Start over' })).toBeVisible();
    await expectAccessible(page);
    const name = 'Apply and lose these values';
    await press(plan, name);
    await press(page.getByRole('dialog', { name }), name);
    await expect(page.getByRole('columnheader', { name: 'Body' })).toBeVisible();
    await expect(page.getByRole('dialog')).toBeHidden();

    await page.getByRole('link', { name: 'Backups' }).click();
    await press(page, 'Restore');
    await press(page.getByRole('dialog', { name: 'Restore' }), 'Restore');
    await expect(plan).toContainText('The backup is older than the specification');
    folder.write('app.yaml', notes('body: { type: text, was: text }'));
    await expect(page.getByRole('dialog')).toBeHidden();
    await page.getByRole('link', { name: 'Notes' }).first().click();
    await expect(page.getByRole('columnheader', { name: 'Body' })).toBeVisible();
    await expect(page.getByRole('row', { name: 'From the demo' })).toBeVisible();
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
