import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, test } from 'vitest';
import { ROOT } from '../support/available.js';
import {
  browserAvailable,
  choose,
  createJob,
  expect,
  expectAccessible,
  jobNamed,
  PHONE,
  press,
  read,
  servedForAll,
  WORKSHOP,
} from './support.js';

const SIGNED_OFF = `      sign: { from: started, set: { outcome: signed } }
      close: { from: started, to: done, auto: true, when: "record.outcome == 'signed'" }
      finish:`;

const edited = (text) =>
  text
    .replace('      finish:', SIGNED_OFF)
    .replace('start, finish]', 'start, sign, finish]')
    .replace('to: Customer, where', 'to: Customer, create: true, where')
    .replace(
      '      email: email',
      '      email: { type: email, required: true, default: a@example.com }\n      town: { type: text, max: 9 }',
    )
    .replace('    title: Ask us', '    title: Ask us\n    plain: true');

const cell = (page, summary, field) =>
  page.getByRole('row', { name: summary }).locator(`[data-field=${field}]`);

describe.skipIf(!browserAvailable)('daily work', () => {
  const site = servedForAll(WORKSHOP, edited);

  test('a plain public form needs at most 150 kB of gzipped script, and takes values from its address', async () => {
    const page = await site.open(null);
    const scripts = [];
    page.on(
      'response',
      (response) => response.request().resourceType() === 'script' && scripts.push(response),
    );
    await page.goto('/ask?name=Kim&unknown=1');
    await expect(page.getByLabel('Name')).toHaveValue('Kim');
    await page.getByLabel('Question').fill('How much?');
    await press(page, 'Send');
    await expect(page.getByText('We will answer')).toBeVisible();
    // Only `dev` has the overlay for diagnostics.
    const own = scripts.filter((script) => !/diagnostic|data-actions/.test(script.url()));
    const bodies = await Promise.all(own.map((response) => response.body()));
    const bytes = bodies.reduce((sum, body) => sum + gzipSync(body).length, 0);
    expect(bytes).toBeGreaterThan(50_000);
    expect(bytes).toBeLessThanOrEqual(150_000);
  });

  test('a cell is reached and edited by keyboard, and a refusal keeps what was typed', async () => {
    const page = await site.open('Max');
    await createJob(page, { summary: 'Oil the lathe', price: '5' });
    await page.goto('/jobs');
    await cell(page, 'Oil the lathe', 'number').getByRole('link').focus();
    for (let step = 0; step < 4; step++) await page.keyboard.press('ArrowRight');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('textbox', { name: 'Price' })).toBeFocused();
    await page.getByRole('textbox', { name: 'Price' }).fill('-1');
    await page.keyboard.press('Enter');
    await expect(page.getByText('This must be at least €0.00.')).toBeVisible();
    await expectAccessible(page);
    await page.getByRole('textbox', { name: 'Price' }).fill('٧٫٥');
    await page.keyboard.press('Enter');
    await expect(cell(page, 'Oil the lathe', 'price')).toHaveText('€7.50');
    await expect(cell(page, 'Oil the lathe', 'price')).toBeFocused();

    await page.keyboard.press('F2');
    await page.getByRole('textbox', { name: 'Price' }).fill('99');
    await page.keyboard.press('Escape');
    await page.keyboard.press('F2');
    await expect(page.getByRole('textbox', { name: 'Price' })).toHaveValue('7.50');
    await page.keyboard.press('Escape');
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('F2');
    await expect(page.locator('.cell-editor')).toHaveCount(0);
  });

  test('all that match are selected, and Back returns to the same place and ticks', async () => {
    const page = await site.open('Max');
    for (let index = 0; index < 60; index++) await createJob(page, { summary: `Batch ${index}` });
    await page.goto('/jobs?q=batch');
    await page.getByLabel('Select all on this page').check();
    await press(page, 'Select all 60');
    await expect(page.locator('.bulk-bar')).toContainText('60 selected, 10 not on this page');
    const scrolled = () => page.locator('.table-scroll').evaluate((it) => it.scrollTop);
    await cell(page, 'Batch 44', 'summary').scrollIntoViewIfNeeded();
    await cell(page, 'Batch 44', 'summary').hover();
    const before = await scrolled();
    expect(before).toBeGreaterThan(500);
    await cell(page, 'Batch 44', 'summary').click();
    await expect(page.getByRole('heading', { name: 'Batch 44' })).toBeVisible();
    await page.goBack();
    await expect.poll(scrolled).toBe(before);
    await expect(page.locator('.bulk-bar')).toContainText('60 selected');
    await press(page.locator('.bulk-bar'), 'Delete');
    await press(page.getByRole('dialog'), 'Delete');
    await expect(page.getByText('60 done')).toBeVisible();
    expect((await read(page, '/api/records/Job?q=batch')).items).toEqual([]);
  });

  test('a drop runs a step that leads on automatically, and a card’s menu has every action', async () => {
    const page = await site.open('Max');
    const { id } = await createJob(page, { summary: 'Sign me off', price: '5' });
    await page.goto('/priorities');
    await press(page, 'Actions for Sign me off');
    await expect(page.getByRole('menuitem')).toHaveText(['Low', 'High', 'Start', 'Edit', 'Delete']);
    await choose(page, 'Start');
    await expect
      .poll(async () => (await read(page, `/api/records/Job/${id}`)).state)
      .toBe('started');
    await page.route('**/api/app', async (route) => {
      const json = await (await route.fetch()).json();
      const job = json.entities.find(({ name }) => name === 'Job');
      job.transitions = job.transitions.filter(({ name }) => name !== 'finish');
      await route.fulfill({ json });
    });
    await page.goto('/board');
    const done = page.getByRole('region', { name: 'Done' });
    await page.locator('.card', { hasText: 'Sign me off' }).dragTo(done);
    await expect(done).toContainText('Sign me off');
  });

  test('a failure goes when its page is left', async () => {
    const page = await site.open('Max');
    const { id } = await createJob(page, { summary: 'No price yet' });
    await page.goto(`/_/records/Job/${id}`);
    await press(page, 'Start');
    await expect(page.locator('.toast')).toContainText('Agree a price first.');
    await page.getByRole('link', { name: 'Edit' }).click();
    await expect(page.locator('.toast')).toHaveCount(0);
  });

  test('a date is picked on a phone, a picker adds a record, and text takes its own direction', async () => {
    const page = await site.open(
      'Max',
      '/_/records/Job/new?due=2027-03-10&priority=nonsense',
      PHONE,
    );
    await page.getByLabel('Summary').fill('תיקון של iPhone ישן');
    await page.getByRole('button', { name: 'Open calendar' }).first().tap();
    await expectAccessible(page);
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await expect(page.getByLabel('Due')).toHaveValue('17/03/2027');
    await page.getByLabel('Until').fill('2 Apr 2027');
    await page.getByRole('combobox', { name: 'Customer' }).fill('Newcomer Ltd');
    await page.getByRole('option', { name: 'Add “Newcomer Ltd”' }).tap();
    await expect(page.getByRole('button', { name: 'Remove Newcomer Ltd' })).toBeVisible();
    await press(page, 'Create');
    const title = page.locator('.record-title h1');
    await expect(title).toContainText('iPhone');
    const startsOnTheRight = await title.evaluate(({ firstChild }) => {
      const leftOf = (at) => {
        const range = new Range();
        range.setStart(firstChild, at);
        range.setEnd(firstChild, at + 1);
        return range.getBoundingClientRect().left;
      };
      return leftOf(0) > leftOf(firstChild.length - 1);
    });
    expect(startsOnTheRight).toBe(true);
    expect(await jobNamed(page, 'תיקון של iPhone ישן')).toMatchObject({
      due: '2027-03-17',
      until: '2027-04-02',
      priority: null,
      customer: { title: 'Newcomer Ltd' },
    });
  });

  test('a mention that is typed in full reaches its person', async () => {
    const [max, other] = [await site.open('Max'), await site.open('Una')];
    const { name } = await read(other, '/api/me');
    await max.goto(`/_/records/Job/${(await createJob(max, { summary: 'Talk' })).id}`);
    await max.getByLabel('Comment').fill(`Over to @${name}, please.`);
    await press(max, 'Comment');
    await expect(max.locator('.mention')).toHaveText(`@${name}`);
    expect((await read(other, '/api/inbox')).items).toHaveLength(1);
  });

  test('a spent link says so before anything is typed, and offers a new one', async () => {
    const page = await site.open(null, '/_/password#spent');
    await expect(page.getByRole('alert')).toContainText('expired or has already been used');
    await expect(page.locator('input')).toHaveCount(0);
    await page.getByRole('link', { name: 'Ask for a new link' }).click();
    await expect(page.getByLabel('Email')).toBeVisible();
  });
});

describe.skipIf(!browserAvailable)('who is away', () => {
  const site = servedForAll(join(ROOT, 'examples/leave'), (text) =>
    text.replace(/ +where: record.state in \['approved', 'onLeave', 'taken'\]\n( +start:)/, '$1'),
  );

  test('a half day takes half of its day', async () => {
    const page = await site.open('Eve', undefined, { timezoneId: 'Europe/London' });
    const year = new Date().getFullYear() + 1;
    const data = {
      kind: 'unpaid',
      firstDay: `${year}-11-10`,
      lastDay: `${year}-11-10`,
      startsAtNoon: true,
    };
    await page.request.post('/api/records/Request', { data, failOnStatusCode: true });
    await page.goto(`/away?month=${year}-11`);
    const entry = page.getByRole('link', { name: /10 Nov, from noon/ });
    const [half, day] = [await entry.boundingBox(), await entry.locator('..').boundingBox()];
    expect(half.x - day.x).toBeCloseTo(day.width / 2, 0);
  });
});
