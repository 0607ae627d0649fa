import { describe, test } from 'vitest';
import {
  browserAvailable,
  choose,
  createJob,
  expect,
  jobNamed,
  PDF,
  PNG,
  press,
  servedForAll,
  WORKSHOP,
} from './support.js';

/** Keeps these requests waiting until the function that it returns is called. */
async function holdBack(page, url) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(url, (route) => released.then(() => route.continue()));
  return release;
}

describe.skipIf(!browserAvailable)('slow answers, lost answers and other people', () => {
  const site = servedForAll(WORKSHOP, (text) =>
    text.replace('required: true, when: record.insured', 'when: record.insured'),
  );

  test('the application starts after a slow answer and after a failed one', async () => {
    const page = await site.open('Max');
    const release = await holdBack(page, '**/api/app');
    await page.goto('/guide');
    await expect(page.getByRole('status', { name: 'Loading…' })).toBeVisible();
    release();
    await expect(page.getByRole('heading', { name: 'How we work' })).toBeVisible();

    await page.route('**/api/app', (route) => route.abort());
    await page.reload();
    await expect(page.getByRole('alert')).toContainText('cannot be reached');
    await page.unrouteAll();
    await press(page, 'Try again');
    await expect(page.getByRole('heading', { name: 'How we work' })).toBeVisible();
  });

  test('a bulk edit writes what was typed, though the field does not apply to the first record', async () => {
    const page = await site.open('Max');
    await createJob(page, { summary: 'Batch bare' });
    await createJob(page, { summary: 'Batch insured', insured: true, policy: 'Old' });
    await page.goto('/jobs?q=batch');
    await page.getByLabel('Select all on this page').check();
    await press(page, 'Edit');
    const previewed = page.waitForResponse('**/api/preview/Job');
    await choose(page, 'Policy');
    await previewed;
    const dialog = page.getByRole('dialog');
    await dialog.getByRole('textbox', { name: 'Policy' }).fill('New');
    await press(dialog, 'Save');
    await expect(dialog.getByRole('listitem')).toHaveCount(2);
    expect(await jobNamed(page, 'Batch insured')).toMatchObject({ policy: 'New' });
    await expect(dialog.getByRole('status')).toHaveText('1 done, 1 refused');
  });

  test('a form keeps its fields while the connection is down, and catches up', async () => {
    const page = await site.open('Max', '/_/records/Job/new');
    await page.getByLabel('Insured').check();
    await press(page, 'Add line');
    await page.getByLabel('Cost, line 1').fill('2');
    await expect(page.getByLabel('Parts total')).toHaveText('€2.00');
    await page.context().setOffline(true);
    await page.getByLabel('Cost, line 1').fill('3');
    await page.getByLabel('Policy').fill('P-');
    // A total that no longer fits the lines is worse than none.
    await expect(page.getByLabel('Parts total')).not.toContainText('€');
    await page.keyboard.type('7');
    await expect(page.getByLabel('Policy')).toHaveValue('P-7');
    await expect(page.getByLabel('Quantity, line 1')).toHaveValue('1');
    await page.waitForEvent('requestfailed', (request) => request.postData()?.includes('P-7'));
    await page.context().setOffline(false);
    await expect(page.getByLabel('Parts total')).toHaveText('€3.00');
  });

  test('a record whose answer was lost is created once, also after a reload', async () => {
    const page = await site.open('Max', '/_/records/Job/new');
    page.on('dialog', (dialog) => dialog.accept());
    await page.getByLabel('Summary').fill('Reloaded');
    const loseAnswer = (route) => route.fetch().then(() => route.abort());
    await page.route('**/api/records/Job', loseAnswer, { times: 1 });
    await press(page, 'Create');
    await expect(page.getByRole('alert')).toContainText('cannot be reached');
    const { id } = await jobNamed(page, 'Reloaded');
    await page.reload();
    await press(page, 'Create');
    await expect(page.getByRole('heading', { name: 'Reloaded' })).toBeVisible();
    expect(page.url()).toContain(id);
  });

  test('a comment whose answer was lost is added once', async () => {
    const page = await site.open('Max');
    const { id } = await createJob(page, { summary: 'Discussed' });
    await page.goto(`/_/records/Job/${id}`);
    const box = page.getByRole('textbox', { name: 'Comment' });
    await box.fill('Once only');
    await page.route('**/comments', (route) =>
      route.request().method() === 'POST'
        ? route.fetch().then(() => route.abort())
        : route.continue(),
    );
    await box.press('Control+Enter');
    await expect(page.getByRole('alert')).toContainText('cannot be reached');
    await page.unrouteAll();
    await box.press('Control+Enter');
    await expect(box).toHaveValue('');
    const { items } = await (await page.request.get(`/api/records/Job/${id}/comments`)).json();
    expect(items.map(({ text }) => text)).toEqual(['Once only']);
  });

  test('after a conflict, the lines and list items of both people are saved', async () => {
    const page = await site.open('Max');
    const parts = [{ part: 'Hinge', cost: '1' }];
    const job = await createJob(page, { summary: 'Shared', parts });
    await page.goto(`/_/records/Job/${job.id}/edit`);
    await page.getByLabel('Quantity, line 1').fill('4');
    await page.getByLabel('Wood').check();
    const data = { tags: ['metal'], parts: [{ id: job.parts[0].id, cost: '2' }, { part: 'Nail' }] };
    await page.request.patch(`/api/records/Job/${job.id}`, { data, failOnStatusCode: true });
    await press(page, 'Save');
    await expect(page.getByRole('alert')).toContainText('changed this record');
    await press(page, 'Save');
    await expect(page.getByRole('heading', { name: 'Shared' })).toBeVisible();
    const saved = await jobNamed(page, 'Shared');
    expect(saved.parts).toMatchObject([{ quantity: 4, cost: '2.00' }, { part: 'Nail' }]);
    expect(saved.tags.toSorted()).toEqual(['metal', 'wood']);
  });

  test('a file that is picked during an upload is attached too', async () => {
    const page = await site.open('Max', '/_/records/Job/new');
    const release = await holdBack(page, '**/api/files?*');
    const pick = (name, buffer) =>
      page.getByLabel('Papers').setInputFiles({ name, buffer, mimeType: 'image/png' });
    await page.getByLabel('Summary').fill('Two picks');
    await pick('photo.png', PNG);
    await expect(page.getByRole('progressbar')).toBeVisible();
    await pick('terms.pdf', PDF);
    release();
    await expect(page.getByRole('progressbar')).toBeHidden();
    await press(page, 'Create');
    await expect(page.getByRole('heading', { name: 'Two picks' })).toBeVisible();
    const { papers } = await jobNamed(page, 'Two picks');
    expect(papers.map(({ name }) => name)).toEqual(['photo.png', 'terms.pdf']);
  });

  test.each(['Tab', 'Enter'])('%s in a picker waits for the search it follows', async (key) => {
    const page = await site.open('Max', '/_/records/Job/new');
    const release = await holdBack(page, '**/api/options/Job');
    await page.getByLabel('Summary').fill(`Quick ${key}`);
    const customer = page.getByRole('combobox', { name: 'Customer' });
    await customer.fill('bir');
    await page.keyboard.press(key);
    release();
    await expect(customer).toHaveValue('Birch & Co');
    await press(page, 'Create');
    await expect(page.getByRole('heading', { name: `Quick ${key}` })).toBeVisible();
    expect((await jobNamed(page, `Quick ${key}`)).customer.title).toBe('Birch & Co');
  });

  test('Enter in a picker does not save the form before the list has opened', async () => {
    const page = await site.open('Max', '/_/records/Job/new');
    const customer = page.getByRole('combobox', { name: 'Customer' });
    await customer.focus();
    // In one task, as from a barcode scanner.
    const wouldSubmit = await customer.evaluate((input) => {
      document.execCommand('insertText', false, 'bir');
      const enter = new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, cancelable: true });
      return Promise.resolve().then(() => input.dispatchEvent(enter));
    });
    expect(wouldSubmit).toBe(false);
    await expect(customer).toHaveValue('Birch & Co');
  });

  test('Enter in the palette waits for the search it follows', async () => {
    const page = await site.open('Max', '/guide');
    const release = await holdBack(page, '**/api/search?*');
    await expect(page.getByRole('heading', { name: 'How we work' })).toBeVisible();
    await page.keyboard.press('Control+k');
    await page.keyboard.type('clock');
    await page.keyboard.press('Enter');
    release();
    await expect(page.getByRole('heading', { name: 'Look at a clock' })).toBeVisible();
  });

  test('a card whose move was cancelled does not take the focus when someone changes it', async () => {
    const page = await site.open('Max', '/board');
    await press(page, 'Actions for Glue a chair');
    await choose(page, 'Finish');
    await press(page.getByRole('dialog'), 'Cancel');
    await page.getByLabel('Search this list').focus();
    const { id } = await jobNamed(page, 'Glue a chair');
    await page.request.patch(`/api/records/Job/${id}`, { data: { price: '31' } });
    await expect(page.getByText('€31.00')).toBeVisible();
    await expect(page.getByLabel('Search this list')).toBeFocused();
  });

  test('a double click does not press the button that moves under the pointer', async () => {
    // So tall that nothing scrolls when a line goes.
    const page = await site.open('Max', null, { viewport: { width: 1280, height: 2000 } });
    const { id } = await createJob(page, {
      summary: 'Twice',
      parts: [{ part: 'A' }, { part: 'B' }],
    });
    await page.goto(`/_/records/Job/${id}/edit`);
    await page.getByRole('button', { name: 'Remove line 1' }).dblclick({ delay: 50 });
    await press(page, 'Save');
    await expect(page.getByRole('heading', { name: 'Twice' })).toBeVisible();
    expect((await jobNamed(page, 'Twice')).parts).toMatchObject([{ part: 'B' }]);

    await page.goto('/calendar?month=2026-01');
    await page.getByRole('button', { name: 'Next month' }).dblclick();
    await expect(page.getByRole('heading', { name: 'March 2026' })).toBeVisible();
  });

  test('times such as "now" grow older on a page that stays open', async () => {
    const page = await site.open('Max');
    const { id } = await createJob(page, { summary: 'Ageing' });
    await page.clock.install();
    await page.goto(`/_/records/Job/${id}`);
    await expect(page.locator('.timeline time')).toContainText('now');
    await page.clock.fastForward('02:00:00');
    await expect(page.locator('.timeline time')).toContainText('2 hours ago');
    await expect(page.locator('.record-side')).toContainText('· 2 hours ago');
  });
});
