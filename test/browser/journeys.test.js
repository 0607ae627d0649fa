import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, describe, test } from 'vitest';
import { ROOT } from '../support/available.js';
import {
  browserAvailable,
  choose,
  expect,
  expectAccessible,
  expectFitForOutsiders,
  expectState,
  loseAnswer,
  PDF,
  PHONE,
  PNG,
  press,
  read,
  servedForAll,
} from './support.js';

const example = (name) => join(ROOT, 'examples', name);
const follow = (scope, name) => scope.getByRole('link', { name, exact: true }).click();
const heading = (page) => page.getByRole('heading', { level: 1 });

describe.skipIf(!browserAvailable)('booking', async () => {
  let framed;
  const ownSite = createServer((_, response) =>
    response.end(`<!doctype html><iframe title="Book" width="600" height="700" src="${framed}">`),
  );
  await once(ownSite.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => ownSite.close());
  const ownOrigin = `http://127.0.0.1:${ownSite.address().port}`;
  const site = servedForAll(example('booking'), (text) =>
    text.replace('https://www.example.com', ownOrigin),
  );

  test('a guest on a phone books in their own zone, and the host checks them in', async () => {
    const guest = await site.open(null, '/', { ...PHONE, timezoneId: 'Asia/Tokyo' });
    await expect(guest.locator('.tile-card img')).toHaveCount(2);
    await expectFitForOutsiders(guest);
    await follow(guest, 'Old town walk');
    await expect(guest).toHaveURL(/\/events\/old-town-walk$/);
    await expectFitForOutsiders(guest);
    await follow(guest, 'Choose a date');
    // It starts at 10:30 in Berlin, in winter or in summer.
    await guest
      .getByRole('radio', { name: /1[78]:30 GMT\+9/ })
      .first()
      .check();
    await guest.getByLabel('Name').fill('Kim Guest');
    await press(guest, 'Book');
    await expect(guest.getByText('Email is required.')).toBeVisible();
    await guest.getByLabel('Email').fill('kim@example.org');
    await expect(guest.getByText('Email is required.')).toBeHidden();
    await expectFitForOutsiders(guest);
    await press(guest, 'Book');
    await guest.locator('.secret-link').click();
    await expectState(guest, 'Confirmed');
    await expect(heading(guest)).toContainText(/1[78]:30 GMT\+9/);
    await expectFitForOutsiders(guest);

    const host = await site.open('Ada', '/calendar', { timezoneId: 'Europe/Berlin' });
    await expect(host.locator('.time-grid')).toBeVisible();
    await press(host, 'Next week');
    await expect(host.locator('.time-body .entry').first()).toHaveText(/^10:30 Old town walk/);
    await expectAccessible(host);
    await follow(host, 'Bookings');
    await expect(host.locator('tr.group').first()).toContainText('€24.00');
    await expectAccessible(host);
    await host.getByRole('cell', { name: 'Kim Guest', exact: true }).click();
    await expect(host).toHaveURL(/\/bookings\/B-\d+$/);
    await press(host, 'Check in');
    await expectState(guest, 'Attended');
  });

  test('what is typed follows a change of date, and a booking whose answer was lost is stored once', async () => {
    const guest = await site.open(null, '/events/old-town-walk/dates');
    const date = (index) => guest.getByRole('radio').nth(index).check();
    await date(1);
    await guest.getByLabel('Name').fill('Lou Lost');
    await guest.getByLabel('Email').fill('lou@example.org');
    await date(2);
    await loseAnswer(guest, '**/api/records/Booking?*');
    await press(guest, 'Book');
    await expect(guest.getByText('may have been saved')).toBeVisible();
    guest.on('dialog', (dialog) => dialog.accept());
    await guest.reload();
    await date(1);
    await date(2);
    await press(guest, 'Book');
    await expect(guest.locator('.secret-link')).toBeVisible();
    expect((await read(await site.open('Ada'), '/api/records/Booking?q=lost')).items).toHaveLength(
      1,
    );
  });

  test('a free seat has a button that fills in the form', async () => {
    const guest = await site.open(null, '/dates');
    const card = guest.locator('.tile-card').first();
    const title = await card.getByRole('heading').innerText();
    await follow(card, 'Book a seat');
    await expect(guest.getByRole('combobox', { name: 'Date' })).toHaveValue(title);
  });

  test('the slot picker works in a frame on the host’s own site', async () => {
    const page = await site.open(null, '/');
    framed = new URL('/events/pottery-for-beginners/dates', page.url()).href;
    await page.goto(ownOrigin);
    const frame = page.frameLocator('iframe');
    await frame.getByRole('radio').last().check();
    await frame.getByLabel('Name').fill('Fay Framed');
    await frame.getByLabel('Email').fill('fay@example.org');
    await press(frame, 'Book');
    await expect(frame.locator('.secret-link')).toHaveAttribute('target', '_blank');
    await expect(frame.getByRole('navigation')).toHaveCount(0);
    page.mishaps = page.mishaps.filter((url) => !url.startsWith(ownOrigin));
  });
});

describe.skipIf(!browserAvailable)('hiring', () => {
  const site = servedForAll(example('hiring'));

  test('a candidate on a phone applies in steps, and a recruiter moves them on', async () => {
    const page = await site.open(null, '/careers/acme-bakery', PHONE);
    await expect(page.locator('.brand')).toHaveText('Acme Bakery');
    await expect(page.locator('.tile-card')).toHaveCount(1);
    await expect(page.getByRole('navigation')).toHaveText('Open positions');
    await expectFitForOutsiders(page);
    await follow(page, 'Baker');
    await expect(page).toHaveURL(/\/careers\/acme-bakery\/JOB-002$/);
    await expectFitForOutsiders(page);
    await follow(page, 'Apply as Baker');
    await press(page, 'Next');
    await expect(page.getByLabel('Name')).toBeFocused();
    await page.getByLabel('Name').fill('Zed Applicant');
    await page.getByLabel('Email').fill('CLEO@example.org');
    await page
      .getByLabel('CV')
      .setInputFiles({ name: 'cv.png', mimeType: 'image/png', buffer: PNG });
    await expect(page.getByRole('alert')).toContainText(
      'must be a PDF, but this is a file in PNG format',
    );
    await page
      .getByLabel('CV')
      .setInputFiles({ name: 'cv.pdf', mimeType: 'application/pdf', buffer: PDF });
    await expect(page.getByRole('button', { name: 'Remove cv.pdf' })).toBeVisible();
    await press(page, 'Next');
    await expect(
      page.getByText('Another application has this job and email.').first(),
    ).toBeVisible();
    await page.getByLabel('Email').fill('raced@example.org');
    await press(page, 'Next');
    await page.getByLabel('Answer, line 1').fill('A seeded one.');
    await expect(page.getByRole('button', { name: 'Add line' })).toHaveCount(0);
    await expectFitForOutsiders(page);
    await press(page, 'Next');
    const { x, y } = await page.locator('canvas').boundingBox();
    await page.mouse.move(x + 20, y + 20);
    await page.mouse.down();
    await page.mouse.move(x + 200, y + 80, { steps: 4 });
    await page.mouse.up();
    await expect(page.getByRole('button', { name: 'Clear the signature' })).toBeEnabled();
    await expectFitForOutsiders(page);
    // Meanwhile that address applies in another tab, so the refusal leads back to its step.
    const data = { name: 'Quicker', email: 'raced@example.org' };
    await page.request.post('/api/records/Application?form=/careers/acme-bakery/JOB-002/apply', {
      data,
      failOnStatusCode: true,
    });
    await press(page, 'Send');
    await expect(page.getByText('Step 1 of 3')).toBeVisible();
    await page.getByLabel('Email').fill('zed@example.org');
    for (const step of ['Step 2 of 3', 'Step 3 of 3']) {
      await press(page, 'Next');
      await expect(page.getByText(step)).toBeVisible();
    }
    await press(page, 'Send');
    await expect(page.getByText('Thank you for applying as Baker.')).toBeVisible();

    const ann = await site.open('Ann', '/pipeline');
    const column = (name) => ann.getByRole('region', { name, exact: true });
    await expect(ann.locator('.board-column h2 .badge')).toHaveText([
      'Applied',
      'Screening',
      'Interview',
      'Offer',
      'None',
    ]);
    await ann.locator('.card', { hasText: 'Zed' }).dragTo(column('Screening'));
    await expect(column('Screening')).toContainText('Zed Applicant');
    await expectAccessible(ann);
    await press(ann, 'Actions for Finn Fictional');
    await choose(ann, 'Hire');
    await expect(ann.locator('.card', { hasText: 'Finn' })).toHaveCount(0);
    await follow(ann, 'Zed Applicant');
    await expect(ann.getByRole('img', { name: 'Signature' })).toHaveJSProperty('naturalWidth', 320);
    await expect(ann.getByRole('row', { name: /proud/ })).toContainText('A seeded one.');
    await expectAccessible(ann);
  });

  test('a careers page shows its company, whichever one a member has chosen', async () => {
    const rae = await site.open('Rae', '/jobs');
    await rae.getByRole('button', { name: /^Switch:/ }).click();
    await press(rae, 'Acme Bakery');
    await expect(rae.getByRole('table')).not.toContainText('Pilot');
    await rae.goto('/careers/bolt-air');
    await expect(rae.locator('.tile-card h2')).toHaveText(['Pilot']);
    await rae.goto('/careers/nobody');
    await expect(heading(rae)).toHaveText('Not found');
  });
});

describe.skipIf(!browserAvailable)('conduit', () => {
  const site = servedForAll(example('conduit'));
  const titles = (page) => page.locator('.preview h2');

  test('a reader on a phone finds an article by its tag, and is asked to sign in to like it', async () => {
    const page = await site.open(null, '/', PHONE);
    await expect(titles(page)).toHaveCount(3);
    await expectFitForOutsiders(page);
    await follow(page.getByRole('complementary'), 'baking');
    await expect(titles(page)).toHaveCount(2);
    await follow(page, 'A loaf in four steps');
    await expect(page.locator('.text .prose li')).toHaveCount(4);
    await expect(page.locator('.comment')).toHaveCount(2);
    await expect(page).toHaveTitle('A loaf in four steps · Conduit');
    await expectFitForOutsiders(page);
    await page.getByRole('button', { name: /^Favorite/ }).click();
    await expect(heading(page)).toHaveText('Sign in');
  });

  test('tags that are added faster than they are answered are all kept', async () => {
    const page = await site.open('Wil', '/editor/keeping-a-starter-alive');
    let answer;
    const answered = new Promise((resolve) => {
      answer = resolve;
    });
    await page.route('**/api/records/Tag', (route) => answered.then(() => route.continue()));
    for (const name of ['yeast', 'zest']) {
      await page.getByLabel('Tags').fill(name);
      await page.getByRole('option', { name: `Add “${name}”` }).click();
    }
    await expect(page.getByRole('button', { name: 'Publish article' })).toHaveAttribute(
      'aria-disabled',
      'true',
    );
    answer();
    await expect(page.locator('.chip')).toHaveCount(3);
    await press(page, 'Publish article');
    await expect(page.locator('.text .tags a')).toHaveCount(3);
  });

  test('one author publishes, and another who has the page open sees it, follows and comments', async () => {
    const [noa, rhea] = [await site.open('Noa', '/editor'), await site.open('Rhea', '/')];
    await expect(titles(rhea)).toHaveCount(3);
    await noa.getByLabel('Title').fill('שלום world');
    await noa.getByLabel('What is it about?').fill('A first try');
    await noa.getByLabel('Text').fill('Hello <b>there</b>');
    await noa.getByLabel('Tags').fill('greetings');
    await noa.keyboard.press('Enter');
    await expect(noa.locator('.chip')).toHaveText(['greetings']);
    await noa.getByLabel('Tags').fill('how');
    await noa.keyboard.press('Enter');
    await expect(noa.locator('.chip')).toHaveText(['greetings', 'how-to']);
    await expectAccessible(noa);
    await press(noa, 'Publish article');
    await expect(noa.locator('.text .prose')).toHaveText('Hello <b>there</b>');

    await follow(rhea, 'שלום world');
    await rhea.getByRole('button', { name: 'Follow noa' }).click();
    await expect(rhea.getByRole('button', { name: 'Follow noa' })).toHaveAttribute(
      'aria-pressed',
      'true',
    );
    await rhea.getByRole('button', { name: /^Favorite/ }).click();
    await rhea.getByLabel('Your comment').fill('Welcome!');
    await press(rhea, 'Post comment');
    await expect(rhea.getByLabel('Your comment')).toHaveValue('');
    await expect(noa.locator('.comment')).toContainText('Welcome!');
    await expect(noa.getByRole('button', { name: /^Favorite/ })).toContainText('1');
    await expect(noa.getByRole('button', { name: 'Delete comment' })).toHaveCount(0);
    await expectAccessible(rhea);

    await follow(noa, 'Edit article');
    await noa.getByLabel('Title').fill('Hello');
    await press(noa, 'Publish article');
    await expect(noa).toHaveURL(/\/article\/hello$/);
    await rhea.goto('/?following');
    await expect(titles(rhea)).toHaveText([
      'Hello',
      'Keeping a starter alive',
      'A loaf in four steps',
    ]);
    await rhea.goto('/profile/rhea?favorites');
    await expect(titles(rhea)).toHaveCount(2);
    await expectAccessible(rhea);
  });
});
