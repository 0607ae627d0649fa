import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { ROOT } from '../support/available.js';
import {
  browserAvailable,
  expect,
  expectAccessible,
  loseAnswer,
  press,
  read,
  servedForAll,
} from './support.js';

describe.skipIf(!browserAvailable)("the author's own React", () => {
  const site = servedForAll(join(ROOT, 'test/browser/notes'));
  const save = (path, text) => writeFileSync(join(site.folder(), path), text);

  test('hooks and components show what the person reads, live, and a repeated write is stored once', async () => {
    const [ann, bob] = [await site.open('Ann', '/desk'), await site.open('Bob', '/desk')];
    await expect(ann.getByText('Ann Example has 0')).toBeVisible();
    await loseAnswer(ann, '**/api/records/Note');
    await press(ann, 'Add one');
    await expect(ann.locator('.toast')).toContainText('may have been saved');
    await press(ann, 'Add one');
    await expect(ann.locator('.toast')).toHaveCount(0);
    await expect(ann.getByText('Ann Example has 1')).toBeVisible();
    await expect(ann.getByRole('table')).toContainText('★★');
    await expectAccessible(ann);
    await expect(bob.getByText('Bob Sample has 0')).toBeVisible();
    await press(ann, 'Share');
    await expect(bob.getByText('Bob Sample has 1')).toBeVisible();
    await expect(bob.getByRole('button', { name: 'Share' })).toHaveCount(0);
    expect((await read(ann, '/api/records/Note')).items).toHaveLength(1);

    // Two presses that overlap are two writes.
    await ann
      .getByRole('button', { name: 'Add one' })
      .evaluate((button) => [button.click(), button.click()]);
    await expect(ann.getByText('Ann Example has 3')).toBeVisible();
  });

  test('a save is taken up, and a syntax error leaves the last good version running', async () => {
    const page = await site.open('Ann', '/desk');
    await expect(page.getByRole('heading', { level: 2 })).toHaveText('Notes');
    save('heading.ts', "export const HEADING = 'Jottings';");
    await expect(page.getByRole('heading', { level: 2 })).toHaveText('Jottings');
    save('heading.ts', 'export const HEADING = ;');
    await expect(page.getByText('heading.ts:1')).toBeVisible();
    await expect(page.locator('main h2')).toHaveText('Jottings');
    save('heading.ts', "export const HEADING = 'Mended';");
    await expect(page.getByText('heading.ts:1')).toHaveCount(0);
    await expect(page.locator('main h2')).toHaveText('Mended');
  });

  test('a widget is the input, and one that throws gives way to the usual one', async () => {
    const page = await site.open('Ann', '/_/records/Note/new');
    await page.getByLabel('Text').fill('Kept');
    await page.getByRole('slider', { name: 'Stars' }).fill('4');
    save('stars.tsx', "export default () => { throw new Error('Broken'); };");
    await expect(page.getByRole('textbox', { name: 'Stars' })).toHaveValue('4');
    await press(page, 'Create');
    await expect(page.getByRole('heading', { name: 'Kept' })).toBeVisible();
  });

  test('a component that throws takes down only its own place', async () => {
    const page = await site.open('Ann', '/desk');
    save('desk.tsx', "throw new Error('Broken'); export default () => null;");
    await expect(page.getByRole('alert')).toHaveText('This part of the page could not be shown.');
    await page.getByRole('link', { name: 'Notes' }).click();
    await expect(page.getByRole('table')).toBeVisible();
  });
});
