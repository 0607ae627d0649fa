import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { firefox } from 'playwright-core';
import { onTestFinished, test } from 'vitest';
import { folderWith } from '../spec/support.js';
import { FIREFOX, ROOT } from '../support/available.js';
import { launch } from '../support/process.js';
import { expect, expectState, press } from './support.js';

test.skipIf(!FIREFOX)('in Firefox, a guest books a seat and cancels it', async () => {
  const folder = folderWith();
  cpSync(join(ROOT, 'examples/booking'), folder, {
    recursive: true,
    filter: (path) => !path.endsWith('.ninefold'),
  });
  const url = await launch(['dev', folder, '--port', '0']).address();
  // This channel drives an ordinary Firefox, through WebDriver BiDi.
  const browser = await firefox.launch({ channel: 'moz-firefox', executablePath: FIREFOX });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));

  await page.goto(url);
  await page.getByRole('link', { name: 'Choose a date' }).first().click();
  await page.getByRole('radio').last().check();
  await page.getByLabel('Name').fill('Fox Guest');
  await page.getByLabel('Email').fill('fox@example.org');
  await press(page, 'Book');
  await page.locator('.secret-link').click();
  await expectState(page, 'Confirmed');
  await press(page, 'Cancel the booking');
  await press(page.getByRole('dialog'), 'Cancel the booking');
  await expectState(page, 'Cancelled');
  expect(errors).toEqual([]);
});
