import { describe, test } from 'vitest';
import {
  browserAvailable,
  expect,
  expectAccessible,
  jobNamed,
  PHONE,
  press,
  servedForAll,
  WORKSHOP,
} from './support.js';

async function openJob(page, summary, suffix = '') {
  await page.goto(`/_/records/Job/${(await jobNamed(page, summary)).id}${suffix}`);
}

/** A name, a path or steps to get there, text that shows it is there, and who looks. */
const SCREENS = [
  ['sign-in', '/', 'Continue as', null],
  ['a spent link', '/_/password#token', 'Ask for a new link', null],
  [
    'first administrator',
    async (page) => {
      await page.route('**/api/password/check', (route) => route.fulfill({ status: 204 }));
      await page.goto('/_/setup#token');
    },
    'Create administrator',
    null,
  ],
  ['public form', '/ask', 'Question', null],
  ['home', '/', 'Mend the gate'],
  ['table', '/jobs', '€150.50'],
  ['empty table', '/_/records/Enquiry', 'Nothing here yet'],
  ['failed table', '/jobs?where=nonsense', 'could not be loaded'],
  ['board', '/board', 'Glue a chair'],
  ['calendar', '/calendar?month=2026-01', 'Glue a chair'],
  ['dashboard', '/figures', 'Birch & Co'],
  ['page', '/guide', /^How we work$/],
  ['inbox', '/_/inbox', 'No notifications'],
  ['people', '/_/records/User', 'Una Sample'],
  ['nine points', '/_/dev/specification', 'Unspecified'],
  ['not found', '/nowhere', 'nothing here'],
  ['record', (page) => openJob(page, 'Mend the gate'), 'Hinge'],
  [
    'form with an error and an open picker',
    async (page) => {
      await openJob(page, 'Mend the gate', '/edit');
      await page.getByLabel('Due').fill('soon');
      await page.getByRole('combobox', { name: 'Customer' }).click();
    },
    'Birch & Co',
  ],
  [
    'transition',
    async (page) => {
      await openJob(page, 'Glue a chair');
      await press(page, 'Finish');
    },
    'Cancel',
  ],
  [
    'filter and selection',
    async (page) => {
      await page.goto('/jobs?filter=price:atLeast:1');
      await page.getByLabel('Select Mend the gate').check();
      await press(page, 'Price is at least €1.00');
    },
    'Apply',
  ],
  [
    'palette',
    async (page) => {
      await page.goto('/_/inbox');
      await press(page, 'Search');
      await page.keyboard.type('gate');
    },
    'J-001',
  ],
];

describe.skipIf(!browserAvailable)('axe finds no WCAG 2.2 AA violation, light or dark', () => {
  const site = servedForAll(WORKSHOP);

  test.each(SCREENS)('%s, at 1280 and 390 pixels', async (...[, way, text, person = 'Max']) => {
    const page = await site.open(person);
    await (typeof way === 'string' ? page.goto(way) : way(page));
    for (const viewport of [page.viewportSize(), PHONE.viewport]) {
      await page.setViewportSize(viewport);
      await expect(page.getByText(text).filter({ visible: true }).first()).toBeVisible();
      await expectAccessible(page);
    }
  });

  test("an author's colour cannot spoil the contrast", async () => {
    const page = await site.open('Max', '/jobs?filter=price:atLeast:1');
    await expect(page.getByText('€150.50')).toBeVisible();
    for (const color of ['#ffff00', '#00ff00', '#00ffff', '#ff0000']) {
      await page
        .locator('html')
        .evaluate((root, brand) => root.style.setProperty('--brand', brand), color);
      await expectAccessible(page);
    }
  });

  test('the check itself can fail', async () => {
    const page = await site.open('Max', '/guide');
    await page
      .getByText('one', { exact: true })
      .evaluate((word) => word.style.setProperty('color', '#333'));
    await expect(expectAccessible(page)).rejects.toThrow(/dark color-contrast/);
  });
});
