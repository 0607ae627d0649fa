import { describe, test } from 'vitest';
import {
  browserAvailable,
  createJob,
  expect,
  expectState,
  jobNamed,
  loseAnswer,
  PDF,
  press,
  read,
  servedForAll,
  WORKSHOP,
} from './support.js';

const MORE_STEPS = `      start: { from: waiting, to: started }
      pause: { from: started, to: waiting }
      chase: { from: waiting, to: waiting, set: { weight: "=record.weight + 1" } }`;

describe.skipIf(!browserAvailable)('repeating a write whose answer was lost', () => {
  const site = servedForAll(WORKSHOP, (text) =>
    text
      .replace('      start: { from: waiting, to: started }', MORE_STEPS)
      .replace('comment, start, finish', 'comment, start, pause, chase, finish')
      .replace('[read, create, update] }', '[read, create, update, import] }'),
  );

  async function openJob(data, suffix = '') {
    const page = await site.open('Max');
    const { id } = await createJob(page, data);
    await page.goto(`/_/records/Job/${id}${suffix}`);
    return { page, url: `/api/records/Job/${id}` };
  }

  async function pressAndLose(page, scope, button, url) {
    await loseAnswer(page, url);
    await press(scope, button);
    await expect(page.getByText('cannot be reached').first()).toBeVisible();
  }

  async function addLine(page, line, part) {
    await press(page, 'Add line');
    await page.getByLabel(`Part, line ${line}`, { exact: true }).fill(part);
  }

  const expectHeading = (page, name) => expect(page.getByRole('heading', { name })).toBeVisible();
  const named = async (page, q) => (await read(page, `/api/records/Job?q=${q}`)).items;

  test('an edit is reported as saved and adds its line once', async () => {
    const { page, url } = await openJob({ summary: 'Edited' }, '/edit');
    await addLine(page, 1, 'Nail');
    await pressAndLose(page, page, 'Save', `**${url}`);
    await press(page, 'Save');
    await expect(page.locator('.toast')).toHaveText('Saved');
    expect(await read(page, url)).toMatchObject({ version: 2, parts: [{ part: 'Nail' }] });
  });

  test('an edit that is taken further keeps its lines, though that answer is lost too', async () => {
    const { page, url } = await openJob({ summary: 'Further', parts: [{ part: 'Old' }] }, '/edit');
    await addLine(page, 2, 'Nail');
    await pressAndLose(page, page, 'Save', `**${url}`);
    const { parts: first } = await read(page, url);
    await page.getByLabel('Quantity, line 2').fill('5');
    await addLine(page, 3, 'Screw');
    // The changed request, the repeat of the first, and then the rest of the changes.
    await loseAnswer(page, `**${url}`, { after: 2 });
    await press(page, 'Save');
    await expect(page.getByText('Your earlier attempt was saved')).toBeVisible();
    await press(page, 'Save');
    await expectHeading(page, 'Further');
    expect((await read(page, url)).parts).toMatchObject([
      { id: first[0].id },
      { id: first[1].id, quantity: 5 },
      { part: 'Screw' },
    ]);
  });

  test('a conflict after a saved attempt does not say that nothing was saved', async () => {
    const { page, url } = await openJob({ summary: 'Crossed' }, '/edit');
    await addLine(page, 1, 'Nail');
    await pressAndLose(page, page, 'Save', `**${url}`);
    await page.request.patch(url, { data: { summary: 'Crossed twice' } });
    await page.getByLabel('Quantity, line 1').fill('5');
    await press(page, 'Save');
    await expect(page.getByText('Your latest changes are not saved yet')).toBeVisible();
    await press(page, 'Save');
    await expectHeading(page, 'Crossed twice');
    expect((await read(page, url)).parts).toMatchObject([{ part: 'Nail', quantity: 5 }]);
  });

  test('a new record that is taken further is one record, and one that never arrived is too', async () => {
    const page = await site.open('Max', '/_/records/Job/new');
    await page.getByLabel('Summary').fill('Created unsent');
    await page.route('**/api/records/Job', (route) => route.abort(), { times: 1 });
    await press(page, 'Create');
    await expect(page.getByRole('alert')).toContainText('cannot be reached');
    await page.getByLabel('Summary').fill('Created first');
    await addLine(page, 1, 'Nail');
    await pressAndLose(page, page, 'Create', '**/api/records/Job');
    await page.getByLabel('Summary').fill('Created last');
    await addLine(page, 2, 'Screw');
    await press(page, 'Create');
    await expectHeading(page, 'Created last');
    expect(await named(page, 'created')).toMatchObject([
      { summary: 'Created last', parts: [{ part: 'Nail' }, { part: 'Screw' }] },
    ]);
  });

  test('a visitor who cannot amend what they sent is told so, and keeps their text', async () => {
    const page = await site.open(null, '/ask');
    await page.getByLabel('Name').fill('Vic');
    await page.getByLabel('Question').fill('When?');
    await pressAndLose(page, page, 'Send', '**/api/records/Enquiry?*');
    await page.getByLabel('Question').fill('When and where?');
    await press(page, 'Send');
    await expect(page.getByRole('alert')).toContainText('Your earlier attempt was saved');
    await expect(page.getByLabel('Question')).toHaveValue('When and where?');
    const { items } = await read(await site.open('Max'), '/api/records/Enquiry');
    expect(items).toMatchObject([{ question: 'When?' }]);
  });

  test('a transition runs once, with or without input', async () => {
    const { page, url } = await openJob({ summary: 'Stepped', price: '1', weight: '0' });
    await pressAndLose(page, page, 'Chase', '**/actions/chase');
    await expect(page.locator('.timeline > li')).toHaveCount(2);
    await press(page, 'Chase');
    await expect(page.locator('.toast')).toHaveText('Chase: done');
    expect((await read(page, url)).weight).toBe('1.000');

    await pressAndLose(page, page, 'Start', '**/actions/start');
    await press(page, 'Try again');
    await expect(page.locator('.toast')).toHaveText('Stepped is now started');

    await press(page, 'Finish');
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Outcome').fill('Mended');
    await pressAndLose(page, dialog, 'Finish', '**/actions/finish');
    await press(dialog, 'Finish');
    await expect(page.locator('.toast')).toHaveText('Stepped is now done');
    expect((await read(page, url)).version).toBe(4);
  });

  test('a transition that someone has undone since is run anew', async () => {
    const { page, url } = await openJob({ summary: 'Undone', price: '1' });
    await pressAndLose(page, page, 'Start', '**/actions/start');
    await expectState(page, 'Started');
    await page.request.post(`${url}/actions/pause`, { data: {}, failOnStatusCode: true });
    await press(page, 'Start');
    await expectState(page, 'Started');
  });

  test('a delete is reported as done', async () => {
    const { page, url } = await openJob({ summary: 'Doomed' });
    await press(page, 'More actions');
    await page.getByText('Delete', { exact: true }).click();
    await pressAndLose(page, page.getByRole('dialog'), 'Delete', `**${url}`);
    await press(page, 'Try again');
    await expect(page.locator('.toast')).toHaveText('Deleted Doomed');
  });

  test('a comment that is continued leaves only the rest to be sent', async () => {
    const { page, url } = await openJob({ summary: 'Discussed' });
    const box = page.getByRole('textbox', { name: 'Comment' });
    await box.fill('First thought.');
    await pressAndLose(page, page, 'Comment', '**/comments');
    await box.fill('First thought. And a second.');
    await press(page, 'Comment');
    await expect(box).toHaveValue('And a second.');
    await expect(page.getByRole('alert')).toContainText('posted as you first sent it');
    expect((await read(page, `${url}/comments`)).items).toMatchObject([{ text: 'First thought.' }]);
  });

  test('a bulk action asks again about the records that gave no answer', async () => {
    const page = await site.open('Max');
    for (const summary of ['Batch a', 'Batch b']) await createJob(page, { summary, weight: '0' });
    await page.goto('/jobs?q=batch');
    await page.getByLabel('Select all on this page').check();
    await press(page, 'Chase');
    const dialog = page.getByRole('dialog');
    await pressAndLose(page, dialog, 'Chase', '**/actions/chase');
    await expect(dialog.getByRole('status')).toHaveText('1 done, 1 without an answer');
    await press(dialog, 'Try again');
    await expect(dialog.getByRole('status')).toHaveText('2 done');
    expect(await named(page, 'batch')).toMatchObject([{ weight: '1.000' }, { weight: '1.000' }]);
  });

  test('a board move is reported as done', async () => {
    const page = await site.open('Max');
    const { id } = await createJob(page, { summary: 'Moved', priority: 'low' });
    await page.goto('/priorities?q=moved');
    await loseAnswer(page, `**/api/records/Job/${id}`);
    await press(page, 'Actions for Moved');
    await page.locator('.menu-item', { hasText: 'High' }).click();
    await press(page, 'Try again');
    await expect(page.locator('.toast')).toHaveText('Moved is now high');
    expect((await jobNamed(page, 'Moved')).version).toBe(2);
  });

  test('deactivating a person again does not reactivate them', async () => {
    const page = await site.open('Max');
    const data = { name: 'Lee Leaver', email: 'lee@example.com', roles: ['mechanic'] };
    const { id } = await (await page.request.post('/api/records/User', { data })).json();
    await page.goto(`/_/records/User/${id}`);
    await press(page, 'Deactivate');
    const dialog = page.getByRole('dialog');
    await pressAndLose(page, dialog, 'Deactivate', `**/api/records/User/${id}`);
    await expect(page.locator('.timeline > li')).toHaveCount(2);
    await dialog.locator('[type=submit]').click();
    await expect(dialog).toBeHidden();
    expect(await read(page, `/api/records/User/${id}`)).toMatchObject({
      active: false,
      version: 2,
    });
  });

  test('a file that is picked again is the file that was stored', async () => {
    const { page, url } = await openJob({ summary: 'Papered' }, '/edit');
    const file = { name: 'bill.pdf', mimeType: 'application/pdf', buffer: PDF };
    const lost = await loseAnswer(page, '**/api/files?*');
    await page.getByLabel('Papers').setInputFiles(file);
    await expect(page.getByRole('alert')).toContainText('cannot be reached');
    await page.getByLabel('Papers').setInputFiles(file);
    await expect(page.getByRole('button', { name: 'Remove bill.pdf' })).toBeVisible();
    await press(page, 'Save');
    await expectHeading(page, 'Papered');
    expect((await read(page, url)).papers).toEqual([await lost.response.json()]);
  });

  test('a view that is saved again, under another name, is one view', async () => {
    const page = await site.open('Una', '/jobs?q=gate');
    await press(page, 'Save view');
    await page.getByLabel('Name of the view').fill('Gats');
    await pressAndLose(page, page, 'Save', '**/api/views');
    await page.getByLabel('Name of the view').fill('Gates');
    await press(page, 'Save');
    await expect(page.locator('.toast')).toHaveText('View saved');
    expect((await read(page, '/api/views')).items).toMatchObject([{ name: 'Gates' }]);

    await pressAndLose(page, page, 'Remove view', '**/api/views/*');
    await press(page, 'Remove view');
    await expect(page.getByRole('link', { name: 'Gates' })).toBeHidden();
  });

  test('a token that is made again is one token, and it works', async () => {
    const page = await site.open('Una', '/_/account');
    await press(page, 'Create API token');
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Name').fill('Script');
    await pressAndLose(page, dialog, 'Create', '**/api/me/tokens');
    await press(dialog, 'Create');
    const token = await dialog.locator('input[readonly]').inputValue();
    const headers = { authorization: `Bearer ${token}` };
    const { items } = await (await page.request.get('/api/me/tokens', { headers })).json();
    expect(items).toMatchObject([{ name: 'Script' }]);
  });

  test('an import is stored once, also after a reload, and a changed file is held back', async () => {
    const page = await site.open('Max', '/_/import/Customer');
    page.on('dialog', (dialog) => dialog.accept());
    const pick = (name) =>
      page.locator('[type=file]').setInputFiles({
        name: 'customers.csv',
        mimeType: 'text/csv',
        buffer: Buffer.from(`Name\n${name}\n`),
      });
    const address = /\/api\/import\/Customer\?/;
    const imported = async () => (await read(page, '/api/records/Customer?q=imported')).items;
    await pick('Imported one');
    await pressAndLose(page, page, 'Import 1 row', address);
    await page.reload();
    await pick('Imported one');
    await press(page, 'Import 1 row');
    await press(page, 'Import another file');
    expect(await imported()).toHaveLength(1);

    await pick('Imported two');
    await pressAndLose(page, page, 'Import 1 row', address);
    await pick('Imported twice');
    await press(page, 'Import 1 row');
    await expect(page.getByRole('alert')).toContainText('Your earlier import was stored');
    expect(await imported()).toHaveLength(2);
  });
});
