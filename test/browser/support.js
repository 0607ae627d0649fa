import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { expect as playwrightExpect } from '@playwright/test';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { startDev } from '../../src/server/dev.ts';
import { passwordLink } from '../../src/server/identity/accounts.ts';
import { CHROMIUM, ROOT } from '../support/available.js';
import { temporaryFolder } from '../support/databases.js';

const PATIENCE_MS = 30_000;

export const browserAvailable = CHROMIUM !== undefined;
export const expect = playwrightExpect.configure({ timeout: PATIENCE_MS });
export const WORKSHOP = join(ROOT, 'test/browser/workshop');
export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
export const PDF = Buffer.from(
  '%PDF-1.4\n1 0 obj<</Type/Catalog>>endobj\ntrailer<</Root 1 0 R>>\n',
);
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

/** Gives the tests of a block a way to open pages, each in a browser profile of its own. */
export function browserForAll() {
  let browser;
  beforeAll(async () => {
    const args = ['--disable-gpu', '--disable-quic', '--disable-background-networking'];
    browser = await chromium.launch({ executablePath: CHROMIUM, args });
  });
  afterAll(() => browser?.close());

  /** A script error, a policy violation or a request to another origin fails the test. */
  return async function newPage(baseURL, options) {
    const viewport = { width: 1280, height: 800 };
    const context = await browser.newContext({ baseURL, viewport, ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    const page = Object.assign(await context.newPage(), { mishaps: [] });
    const note = (text) => page.mishaps.push(text);
    await page.exposeFunction('noteMishap', note);
    await page.addInitScript(() => {
      addEventListener('securitypolicyviolation', (event) =>
        window.noteMishap(event.violatedDirective),
      );
    });
    page.on('pageerror', (error) => note(error.stack));
    page.on('request', (request) => {
      const url = request.url();
      if (/^(http|ws)/.test(url) && new URL(url).origin !== new URL(baseURL).origin) note(url);
    });
    page.on('response', (response) => response.status() === 500 && note(`500 ${response.url()}`));
    onTestFinished(async () => {
      await context.close();
      expect(page.mishaps).toEqual([]);
    });
    return page;
  };
}

/** Runs a copy of an application under `dev` for the tests of a block. */
export function servedForAll(source, edit = (text) => text) {
  const newPage = browserForAll();
  let folder;
  let server;
  beforeAll(async () => {
    folder = temporaryFolder();
    cpSync(source, folder.path, { recursive: true, filter: (path) => !path.endsWith('.ninefold') });
    const main = join(folder.path, 'app.yaml');
    writeFileSync(main, edit(readFileSync(main, 'utf8')));
    const errors = [];
    server = await startDev(folder.path, 0, ({ diagnostics }) =>
      errors.push(...diagnostics.filter(({ severity }) => severity === 'error')),
    );
    expect(errors).toEqual([]);
  });
  afterAll(async () => {
    await server?.close();
    folder?.remove();
  });

  return {
    folder: () => folder.path,
    /** As the demo person with this first name, or as a visitor. */
    async open(firstName, path, options) {
      const page = await newPage(server.url, options);
      if (firstName) {
        const { dev } = await (await page.request.get('/api/app')).json();
        const { id } = dev.people.find(({ name }) => name.startsWith(firstName));
        await page.request.post('/api/dev/session', { data: { id }, failOnStatusCode: true });
      }
      if (path) await page.goto(path);
      return page;
    },
  };
}

export async function createJob(page, data) {
  return (await page.request.post('/api/records/Job', { data, failOnStatusCode: true })).json();
}

export async function read(page, url) {
  return (await page.request.get(url, { failOnStatusCode: true })).json();
}

/** Lets one write to this address reach the server, `after` so many others, and drops its answer. */
export async function loseAnswer(page, url, { after = 0 } = {}) {
  const lost = {};
  let writes = 0;
  await page.route(url, async (route) => {
    if (route.request().method() === 'GET' || writes++ !== after) return route.fallback();
    lost.response = await route.fetch();
    await route.abort();
  });
  return lost;
}

export async function jobNamed(page, summary) {
  const params = { where: `record.summary == ${JSON.stringify(summary)}` };
  return (await (await page.request.get('/api/records/Job', { params })).json()).items[0];
}

/** Checks the page as it stands with axe, light and dark, and that it fits the window's width. */
export async function expectAccessible(page) {
  await expect(page.locator('.loading')).toHaveCount(0);
  const tags = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    // The other mode opens a second page for each run, to reach frames of other origins.
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().withTags(tags).analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${colorScheme} ${id}: ${node.html} ${node.failureSummary}`),
    );
    expect(found).toEqual([]);
  }
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(width).toBeLessThanOrEqual(page.viewportSize().width);
}

export function press(scope, name) {
  return scope.getByRole('button', { name, exact: true }).click();
}

export function choose(page, name) {
  return page.getByRole('menuitem', { name }).click();
}

export function expectState(page, label) {
  return expect(page.locator('.record-title .badge')).toHaveText(label);
}

/** A page for a person of `startApp`, signed in by setting their password as a link would. */
export async function signedIn(newPage, site, person) {
  const page = await newPage(await site.serve());
  const token = new URL(await passwordLink(site.app, person.id)).hash.slice(1);
  const data = { token, password: 'three plain words' };
  await page.request.post('/api/password/reset', { data, failOnStatusCode: true });
  return page;
}

const MACHINERY =
  /where it stands|diagram|transition|another system|timer|handbook|activity|specification|\brecords?\b|\brole\b|created by/i;

/** An outsider's page is accessible, and has no word about how it works. */
export async function expectFitForOutsiders(page) {
  await expectAccessible(page);
  expect(await page.locator('body').innerText()).not.toMatch(MACHINERY);
}
