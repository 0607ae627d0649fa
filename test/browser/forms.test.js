import { describe, test } from 'vitest';
import { browserAvailable, expect, jobNamed, PDF, PNG, servedForAll, WORKSHOP } from './support.js';

describe.skipIf(!browserAvailable)('forms', () => {
  const site = servedForAll(WORKSHOP);
  const create = (page) => page.getByRole('button', { name: 'Create' }).click();
  const save = (page) => page.getByRole('button', { name: 'Save' }).click();

  test('every field type is typed in the locale and stored exactly', async () => {
    const page = await site.open('Max', '/_/records/Job/new');
    await page.getByLabel('Summary').fill('All types');
    await page.getByRole('combobox', { name: 'Customer' }).fill('B');
    // Bygone is not active, so `where` keeps it out.
    await expect(page.getByRole('listbox').getByRole('option')).toHaveText(['Birch & Co']);
    await page.getByRole('option', { name: 'Birch & Co' }).click();
    await page.getByLabel('Due').fill('3/4/2026');
    await page.getByLabel('Visit').fill('1/7/2026 09:30');
    await page.getByLabel('Effort').fill('1:30');
    await page.getByLabel('Price').fill('9,007,199,254,740,993.01');
    await page.getByLabel('Priority').selectOption('High');
    await page.getByLabel('Metal').check();
    await page.getByRole('combobox', { name: 'Helpers' }).fill('una');
    await page.getByRole('option', { name: 'Una Sample' }).click();
    await page.getByRole('button', { name: 'Add line' }).click();
    await expect(page.getByLabel('Quantity, line 1')).toHaveValue('1');
    await page.getByLabel('Part, line 1').fill('Screw');
    await page.getByLabel('Quantity, line 1').fill('3');
    await page.getByLabel('Cost, line 1').fill('0.10');
    await expect(page.getByLabel('Parts total')).toHaveText('€0.30');
    await create(page);
    await expect(page.getByText('€9,007,199,254,740,993.01')).toBeVisible();
    expect(await jobNamed(page, 'All types')).toMatchObject({
      customer: { title: 'Birch & Co' },
      due: '2026-04-03',
      visit: '2026-07-01T08:30:00.000Z',
      effort: '1h30m',
      price: '9007199254740993.01',
      priority: 'high',
      tags: ['metal'],
      helpers: [{ title: 'Una Sample' }],
      parts: [{ part: 'Screw', quantity: 3, amount: '0.30' }],
    });
  });

  test('a rule speaks before saving, and each error stands on its own field or cell', async () => {
    const page = await site.open('Max', '/_/records/Job/new');
    await page.getByLabel('Summary').fill('Faults');
    await page.getByLabel('Due').fill('10/1/2026');
    await page.getByLabel('Until').fill('9/1/2026');
    await expect(page.getByLabel('Until')).toHaveAccessibleDescription(
      /cannot end before it is due/,
    );
    await page.getByLabel('Until').fill('soon');
    await page.getByRole('button', { name: 'Add line' }).click();
    await page.getByLabel('Part, line 1').fill('Nail');
    await page.getByRole('button', { name: 'Add line' }).click();
    await create(page);
    await expect(page.getByLabel('Until')).toBeFocused();
    await expect(page.getByLabel('Until')).toHaveAccessibleDescription(
      'Enter a date as dd/mm/yyyy.',
    );
    await expect(page.getByLabel('Part, line 2')).toHaveAccessibleDescription(/required/);
    await expect(page.getByLabel('Part, line 1')).toHaveAccessibleDescription('');
    expect(await jobNamed(page, 'Faults')).toBeUndefined();
  });

  test('a field required by `when` gets the same error as from the API', async () => {
    const page = await site.open('Max', '/_/records/Job/new');
    const data = { summary: 'Insured', insured: true };
    const [fault] = (await (await page.request.post('/api/records/Job', { data })).json()).errors;
    expect(fault).toMatchObject({ code: 'REQUIRED', field: 'policy' });
    await page.getByLabel('Summary').fill('Insured');
    await expect(page.getByLabel('Policy')).toBeHidden();
    await page.getByLabel('Insured').check();
    await create(page);
    await expect(page.getByLabel('Policy')).toHaveAccessibleDescription(fault.message);
    // What was typed into a field that no longer applies is not sent.
    await page.getByLabel('Policy').fill('P-1');
    await page.getByLabel('Insured').uncheck();
    await create(page);
    await expect(page.getByRole('heading', { name: 'Insured' })).toBeVisible();
    expect(await jobNamed(page, 'Insured')).toMatchObject({ insured: false, policy: null });
  });

  test('an edit can make a conditional field apply, and Tab takes the typed option', async () => {
    const page = await site.open('Max');
    await page.goto(`/_/records/Job/${(await jobNamed(page, 'Glue a chair')).id}/edit`);
    await page.getByLabel('Insured').check();
    await page.getByLabel('Policy').fill('P-2');
    await page.getByRole('combobox', { name: 'Customer' }).fill('acm');
    await expect(page.getByRole('listbox').getByRole('option')).toHaveText(['Acme']);
    await page.keyboard.press('Tab');
    await save(page);
    await expect(page.getByRole('heading', { name: 'Glue a chair' })).toBeVisible();
    expect(await jobNamed(page, 'Glue a chair')).toMatchObject({
      policy: 'P-2',
      customer: { title: 'Acme' },
    });
  });

  test('a stale tab keeps its typing and shows what the other person changed', async () => {
    const una = await site.open('Una');
    const job = await (
      await una.request.post('/api/records/Job', { data: { summary: 'Stale' } })
    ).json();
    const max = await site.open('Max', `/_/records/Job/${job.id}/edit`);
    await max.getByLabel('Notes').fill('A long story');
    await max.getByLabel('Price').fill('5');
    await una.goto(`/_/records/Job/${job.id}/edit`);
    await una.getByLabel('Summary').fill('Stale, renamed');
    await una.getByLabel('Price').fill('7');
    await save(una);
    await expect(una.getByRole('heading', { name: 'Stale, renamed' })).toBeVisible();

    await save(max);
    const conflict = max.getByRole('alert');
    await expect(conflict).toContainText('Una Sample changed this record');
    await expect(conflict).toContainText('Stale, renamed');
    await expect(conflict).toContainText('€7.00');
    await expect(max.getByLabel('Notes')).toHaveValue('A long story');
    await expect(max.getByLabel('Price')).toHaveValue('5.00');
    await max.getByRole('button', { name: 'Use theirs' }).click();
    await save(max);
    await expect(max.getByRole('heading', { name: 'Stale, renamed' })).toBeVisible();
    expect(await jobNamed(max, 'Stale, renamed')).toMatchObject({
      notes: 'A long story',
      price: '7.00',
    });
  });

  test('typing survives a stray click, a reload and an ended sign-in', async () => {
    const page = await site.open('Max', '/_/records/Job/new');
    page.on('dialog', (dialog) => dialog.accept());
    await page.getByLabel('Summary').fill('Kept');
    await page.getByRole('link', { name: 'Guide' }).click();
    await expect(page.getByRole('heading', { name: 'How we work' })).toBeVisible();
    await page.goBack();
    await expect(page.getByLabel('Summary')).toHaveValue('Kept');
    await page.reload();
    await expect(page.getByLabel('Summary')).toHaveValue('Kept');
    await page.context().clearCookies();
    // Any request finds out, so the dialog may be up before the button is reached.
    await page.getByLabel('Summary').evaluate((input) => input.form.requestSubmit());
    await page
      .getByRole('dialog', { name: 'Sign in again' })
      .getByRole('button', { name: 'Max' })
      .click();
    await create(page);
    await expect(page.getByRole('heading', { name: 'Kept' })).toBeVisible();
    // The new sign-in gets live updates too.
    const { id } = await jobNamed(page, 'Kept');
    await page.request.patch(`/api/records/Job/${id}`, { data: { summary: 'Kept, and live' } });
    await expect(page.getByRole('heading', { name: 'Kept, and live' })).toBeVisible();
    await page.goto('/_/records/Job/new');
    await expect(page.getByLabel('Summary')).toHaveValue('');
  });

  test('a record whose answer was lost is created once when it is sent again', async () => {
    const page = await site.open('Max', '/_/records/Job/new');
    await page.getByLabel('Summary').fill('Once');
    const loseAnswer = (route) => route.fetch().then(() => route.abort());
    await page.route('**/api/records/Job', loseAnswer, { times: 1 });
    await create(page);
    await expect(page.getByRole('alert')).toContainText('cannot be reached');
    await create(page);
    await expect(page.getByRole('heading', { name: 'Once' })).toBeVisible();
    const params = { where: "record.summary == 'Once'" };
    expect(
      (await (await page.request.get('/api/records/Job', { params })).json()).items,
    ).toHaveLength(1);
  });

  test('files are checked, uploaded and previewed', async () => {
    const page = await site.open('Max', '/_/records/Job/new');
    const file = (name, buffer) => ({ name, buffer, mimeType: 'image/png' });
    await page.getByLabel('Summary').fill('With papers');
    await page
      .getByLabel('Papers')
      .setInputFiles([
        file('photo.png', PNG),
        file('terms.pdf', PDF),
        file('fake.png', Buffer.from('<html></html>')),
        file('huge.png', Buffer.alloc(2 ** 21)),
      ]);
    await expect(page.getByRole('alert')).toHaveText([/^fake\.png: /, /^huge\.png: .*1 MB/]);
    await create(page);
    await expect(page.getByRole('heading', { name: 'With papers' })).toBeVisible();
    await page.getByRole('button', { name: 'photo.png' }).click();
    await expect(page.getByRole('img', { name: 'photo.png' })).toHaveJSProperty('naturalWidth', 1);
    await page.keyboard.press('Escape');
    const pdf = page.waitForResponse(/inline=true/);
    await page.getByRole('button', { name: 'terms.pdf' }).click();
    expect((await pdf).headers()['content-type']).toBe('application/pdf');
    await expect(page.locator('iframe')).toBeVisible();
  });

  test('a visitor sends a public form and can see nothing else', async () => {
    const page = await site.open(null, '/ask');
    await page.getByLabel('Name').fill('A visitor');
    await page.getByLabel('Question').fill('Do you mend kites?');
    await page.getByRole('button', { name: 'Send' }).click();
    await expect(page.getByText('We will answer within 2 days.')).toBeVisible();
    await page.goto('/_/records/Enquiry');
    await page.getByRole('button', { name: 'Una' }).click();
    await expect(page.getByRole('row', { name: 'A visitor' })).toBeVisible();
  });

  test.each(['Pacific/Auckland', 'Pacific/Honolulu'])(
    'a viewer in %s sees the same day and time',
    async (timezoneId) => {
      const page = await site.open('Max', '/jobs', { timezoneId, locale: 'en-US' });
      await expect(page.getByRole('row', { name: 'Mend the gate' })).toContainText('31 Jan 2026');
      await page.getByRole('link', { name: 'J-001' }).click();
      await expect(page.getByText('1 Jul 2026, 09:30')).toBeVisible();
      await page.getByRole('link', { name: 'Edit' }).click();
      await expect(page.getByLabel('Due')).toHaveValue('31/01/2026');
    },
  );
});

describe.skipIf(!browserAvailable)('a German application', () => {
  const site = servedForAll(WORKSHOP, (text) => text.replace('en-GB', 'de-DE'));

  test('speaks German, and reads German numbers and dates', async () => {
    const page = await site.open('Max', '/_/records/Job/new');
    await page.getByLabel('Price').fill('1.5');
    await page.getByLabel('Due').fill('3.4.2026');
    await page.getByRole('button', { name: 'Anlegen' }).click();
    await expect(page.getByLabel('Price')).toHaveAccessibleDescription(
      /einen Betrag in EUR wie 1234,50/,
    );
    await expect(page.getByLabel('Summary')).toHaveAccessibleDescription(
      'Summary muss angegeben werden.',
    );
    await page.getByLabel('Summary').fill('Zaun');
    await page.getByLabel('Price').fill('1.234,5');
    await page.getByRole('button', { name: 'Anlegen' }).click();
    await expect(page.getByText('1.234,50 €')).toBeVisible();
    await expect(page.getByText('Angelegt von')).toBeVisible();
    expect(await jobNamed(page, 'Zaun')).toMatchObject({ price: '1234.50', due: '2026-04-03' });
  });
});
