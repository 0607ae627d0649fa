import { describe, test } from 'vitest';
import {
  browserAvailable,
  createJob,
  expect,
  expectState,
  PDF,
  PHONE,
  press,
  read,
  servedForAll,
  WORKSHOP,
} from './support.js';

/** Left of its middle, which may be the gap between two buttons that take its place. */
async function spotOn(locator) {
  await expect(locator).toBeVisible();
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 4, y + height / 2];
}

const button = (scope, name) => scope.getByRole('button', { name, exact: true });

/** Taps twice, the second time once `replaced` holds. The page's clock stands still meanwhile. */
async function tapTwice(page, control, replaced) {
  await control.click({ trial: true });
  const [x, y] = await spotOn(control);
  const isTouch = await page.evaluate(() => navigator.maxTouchPoints > 0);
  const tap = () => (isTouch ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 5000);
  await tap();
  // React Query tells its components of an answer by a timer.
  await expect(async () => {
    await page.clock.runFor(1);
    await replaced();
  }).toPass({ intervals: [20] });
  await page.clock.runFor(600);
  // Long enough for the browser to count two single taps.
  if (isTouch) await page.waitForTimeout(500);
  const writes = [];
  page.on('request', (request) => request.method() !== 'GET' && writes.push(request.url()));
  await tap();
  await page.clock.resume();
  return writes;
}

const isShown = (locator) => async () => expect(await locator.isVisible()).toBe(true);

describe.skipIf(!browserAvailable)('slips of the hand and changes of mind', () => {
  const site = servedForAll(WORKSHOP, (text) =>
    text
      .replace('      finish:\n', '      pause: { from: started, to: waiting }\n      finish:\n')
      .replace(
        'comment, start, finish] }',
        `start, pause, finish] }
      - { entity: Job, can: [comment], where: "record.summary != 'Quiet'" }`,
      )
      .replace('  ANSWER_DAYS: 2', '  ANSWER_DAYS: 2\n  MAX_PAGE_SIZE: 10'),
  );

  async function openJob(data, suffix = '', options = undefined) {
    const page = await site.open('Max', null, options);
    await page.clock.install();
    const { id } = await createJob(page, data);
    await page.goto(`/_/records/Job/${id}${suffix}`);
    return { page, url: `/api/records/Job/${id}` };
  }

  test('Cancel asks and then discards, so the next save stores nothing of it', async () => {
    const { page, url } = await openJob({ summary: 'Kept', parts: [{ part: 'Hinge' }] }, '/edit');
    await press(page, 'Remove line 1');
    await press(page, 'Cancel');
    await expect(page.getByRole('dialog')).toContainText(/Hinge.*removed/);
    await press(page, 'Keep editing');
    await press(page, 'Cancel');
    await press(page, 'Discard changes');

    await page.getByRole('link', { name: 'Edit' }).click();
    await page.getByLabel('Summary').fill('Changed back');
    await page.getByLabel('Summary').fill('Kept');
    await press(page, 'Cancel');

    await page.getByRole('link', { name: 'Edit' }).click();
    await page.getByLabel('Summary').fill('Kept whole');
    await press(page, 'Save');
    await expect(page.getByRole('heading', { name: 'Kept whole' })).toBeVisible();
    expect((await read(page, url)).parts).toMatchObject([{ part: 'Hinge' }]);
  });

  test('a restored draft lists what it holds, with removed lines and files', async () => {
    const page = await site.open('Max');
    page.on('dialog', (dialog) => dialog.accept());
    const upload = await page.request.post('/api/files?entity=Job&field=papers&name=bill.pdf', {
      data: PDF,
      headers: { 'content-type': 'application/octet-stream' },
    });
    const papers = [(await upload.json()).id];
    const { id } = await createJob(page, { summary: 'Drafted', papers, parts: [{ part: 'Bolt' }] });
    await page.goto(`/_/records/Job/${id}/edit`);
    await page.getByLabel('Due').fill('soon');
    await press(page, 'Remove bill.pdf');
    await press(page, 'Remove line 1');
    await page.reload();
    await expect(page.locator('.notice').getByRole('listitem')).toHaveText([
      'Due soon',
      'Papers bill.pdf (removed)',
      'Parts Bolt · 1 (removed)',
    ]);
  });

  test('rows ticked on other pages are counted and acted on', async () => {
    const page = await site.open('Max', null, PHONE);
    for (let n = 1; n <= 12; n++) await createJob(page, { summary: `Paged ${n}` });
    await page.goto('/jobs?q=paged');
    const boxes = page.locator('tbody [type=checkbox]');
    for (const row of [0, 1]) await boxes.nth(row).check();
    await press(page, 'Next page');
    await expect(page.locator('.bulk-bar')).toContainText('2 selected, 2 not on this page');
    await boxes.first().check();
    await expect(page.locator('.bulk-bar')).toContainText('3 selected, 2 not on this page');
    await press(page, 'Delete');
    const dialog = page.getByRole('dialog');
    await expect(dialog).toContainText('3 records, 2 not on this page');
    await press(dialog, 'Delete');
    await expect(dialog.getByRole('status')).toHaveText('3 done');
    const { items } = await read(page, '/api/records/Job?q=paged&sort=number');
    expect(items.map(({ summary }) => Number(summary.slice(6)))).toEqual([
      3, 4, 5, 6, 7, 8, 9, 10, 12,
    ]);
  });

  test.each([
    ['mouse', undefined],
    ['finger', PHONE],
  ])('a slow double tap by %s does not take the step that follows', async (_, options) => {
    const { page } = await openJob({ summary: 'Tapped', price: '1' }, '', options);
    const isReady = isShown(page.locator('.record-actions button:not([aria-disabled])').nth(1));
    const writes = await tapTwice(page, button(page, 'Start'), isReady);
    await button(page, 'Pause').click({ trial: true });
    await expect(page.getByRole('dialog')).toBeHidden();
    expect(writes).toEqual([]);
    await press(page, 'Pause');
    await expectState(page, 'Waiting');
  });

  test('a double tap on a board’s menu does not open the card behind it', async () => {
    const page = await site.open('Max');
    await page.clock.install();
    for (const n of [1, 2, 3]) await createJob(page, { summary: `Carded ${n}`, priority: 'low' });
    await page.goto('/priorities?q=carded');
    await press(page, 'Actions for Carded 3');
    const moved = page.getByRole('region', { name: 'High' }).getByText('Carded 3');
    await tapTwice(page, page.locator('.menu-item', { hasText: 'High' }), isShown(moved));
    await expect(page).toHaveURL(/priorities/);
  });

  test('a double tap on the bulk bar or in its dialog does not hit what comes next', async () => {
    const page = await site.open('Max', null, { viewport: { width: 1280, height: 480 } });
    await page.clock.install();
    for (let n = 1; n <= 10; n++) await createJob(page, { summary: `Barred ${n}`, price: '1' });
    await page.goto('/jobs?q=barred');
    const tick = () => page.locator('tbody [type=checkbox]').first().check();
    await tick();
    const isGone = async () => expect(await page.locator('.bulk-bar').count()).toBe(0);
    await tapTwice(page, button(page, 'Clear selection'), isGone);
    await expect(page).toHaveURL(/jobs/);

    await tick();
    await press(page, 'Start');
    const dialog = page.getByRole('dialog');
    const isClosed = async () => expect(await dialog.count()).toBe(0);
    await tapTwice(page, button(dialog, 'Cancel'), isClosed);
    await expect(page).toHaveURL(/jobs/);
  });

  test('a click counts though an error pushes its button away', async () => {
    const page = await site.open('Max', '/_/records/Job/new', {
      viewport: { width: 1280, height: 2000 },
    });
    await page.getByLabel('Due').fill('soon');
    const add = button(page, 'Add line');
    const [x] = await spotOn(add);
    const { y: top } = await add.boundingBox();
    await page.mouse.move(x, top + 3);
    await page.mouse.down();
    await expect(page.getByText('Enter a date as')).toBeVisible();
    expect((await add.boundingBox()).y).toBeGreaterThan(top + 3);
    await page.mouse.up();
    await expect(page.locator('.lines-editor tbody tr')).toHaveCount(1);
  });

  test('a half-written comment outlasts the right to comment, and comes back with it', async () => {
    const { page, url } = await openJob({ summary: 'Talked' });
    await page.getByRole('textbox', { name: 'Comment' }).fill('Half a thou');
    await page.request.patch(url, { data: { summary: 'Quiet' }, failOnStatusCode: true });
    await expect(page.getByLabel('What you typed')).toHaveValue('Half a thou');
    await page.request.patch(url, { data: { summary: 'Talked' }, failOnStatusCode: true });
    await expect(page.getByRole('textbox', { name: 'Comment' })).toHaveValue('Half a thou');
  });

  test('a half-written comment and dialog outlast their record', async () => {
    const { page, url } = await openJob({ summary: 'Going', price: '1' });
    await page.request.post(`${url}/actions/start`, { data: {}, failOnStatusCode: true });
    await page.getByRole('textbox', { name: 'Comment' }).fill('Half a thou');
    await press(page, 'Finish');
    await page.getByRole('dialog').getByLabel('Outcome').fill('Nearly');
    await page.request.delete(url, { failOnStatusCode: true });
    await expect(page.getByText('There is nothing here for you')).toBeVisible();
    const kept = page.getByLabel('What you typed');
    await expect(kept).toHaveValue(/Half a thou/);
    await expect(kept).toHaveValue(/Outcome: Nearly/);
    await press(page, 'Discard it');
    await expect(kept).toBeHidden();
  });
});
