import { cpSync } from 'node:fs';
import { join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../spec/support.js';
import { FIREFOX, ROOT } from '../support/available.js';
import { launch } from '../support/process.js';

// Playwright needs a Firefox of its own making. Puppeteer drives an ordinary one.

test.skipIf(!FIREFOX)('in Firefox, a guest books a seat and cancels it', async () => {
  const folder = folderWith();
  cpSync(join(ROOT, 'examples/booking'), folder, {
    recursive: true,
    filter: (path) => !path.endsWith('.ninefold'),
  });
  const url = await launch(['dev', folder, '--port', '0']).address();
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath: FIREFOX });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  const click = (selector) => page.locator(selector).click();
  const shows = (state) => page.waitForSelector(`.record-title .badge::-p-text(${state})`);

  await page.goto(url);
  await click('a::-p-text(Choose a date)');
  await click('.slot-picker label:last-of-type');
  await page.locator('.control.text input').fill('Fox Guest');
  await page.locator('.control.email input').fill('fox@example.org');
  await click('button[type=submit]');
  await Promise.all([page.waitForNavigation(), click('.secret-link')]);
  await shows('Confirmed');
  await click('button::-p-text(Cancel the booking)');
  await click('dialog button[type=submit]');
  await shows('Cancelled');
  expect(await page.$eval('h1', (it) => it.textContent)).toMatch(/^Fox Guest: Old town walk/);
  expect(errors).toEqual([]);
});
