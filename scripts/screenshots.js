// Renews the pictures in docs/images from the examples: node scripts/screenshots.js
import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { tsImport } from 'tsx/esm/api';
import { build } from 'vite';
import { CHROMIUM, ROOT } from '../test/support/available.js';
import { temporaryFolder } from '../test/support/databases.js';

const DESKTOP = { width: 1280, height: 720 };
const PHONE = { width: 390, height: 720 };

const PICTURES = {
  expenses: [
    {
      name: 'claims',
      person: 'Fay',
      path: '/_/records/Claim?totals=sum(total)',
      shows: 'Total, sum',
    },
    {
      name: 'record',
      person: 'Fay',
      path: '/pipeline',
      open: 'Design conference',
      shows: 'training budget',
      viewport: { width: 1280, height: 1080 },
    },
    {
      name: 'phone',
      person: 'Mia',
      path: '/',
      open: 'Recruiting day',
      shows: 'Approve',
      viewport: PHONE,
    },
  ],
  helpdesk: [
    { name: 'board', person: 'Lea', path: '/board', shows: 'Add three seats', colorScheme: 'dark' },
  ],
  leave: [{ name: 'dashboard', person: 'Hal', path: '/overview', shows: 'Annual leave' }],
};

async function take(browser, baseURL, picture) {
  const { name, person, path, open, shows, viewport = DESKTOP, colorScheme } = picture;
  const page = await browser.newPage({ baseURL, viewport, colorScheme });
  await page.goto('/');
  await page.getByRole('button', { name: person }).click();
  await page.getByRole('heading', { name: 'Home' }).waitFor();
  await page.goto(path);
  if (open) await page.getByRole('link', { name: open }).first().click();
  await page.getByText(shows).first().waitFor();
  // Loading, unrendered Markdown and an unfilled count each leave a mark.
  await page
    .locator('.loading, .prose .pre-wrap, [role=status].muted:empty')
    .first()
    .waitFor({ state: 'detached' });
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(ROOT, 'docs/images', `${name}.png`) });
  await page.close();
  console.log(`docs/images/${name}.png`);
}

if (!CHROMIUM) {
  console.error('Put `chromium` on PATH, or set CHROMIUM_PATH.');
  process.exit(1);
}
await build({ configFile: join(ROOT, 'vite.config.js'), logLevel: 'warn' });
const { startDev } = await tsImport('../src/server/dev.ts', import.meta.url);
mkdirSync(join(ROOT, 'docs/images'), { recursive: true });
const browser = await chromium.launch({
  executablePath: CHROMIUM,
  args: ['--disable-background-networking'],
});
try {
  for (const [example, pictures] of Object.entries(PICTURES)) {
    const folder = temporaryFolder();
    const filter = (path) => !path.endsWith('.ninefold');
    cpSync(join(ROOT, 'examples', example), folder.path, { recursive: true, filter });
    const server = await startDev(folder.path, 0, () => {});
    try {
      for (const picture of pictures) await take(browser, server.url, picture);
    } finally {
      await server.close();
      folder.remove();
    }
  }
} finally {
  await browser.close();
}
