import { describe, test } from 'vitest';
import {
  browserAvailable,
  expect,
  expectAccessible,
  expectState,
  PHONE,
  press,
  read,
  servedForAll,
} from './support.js';

describe.skipIf(!browserAvailable)('booking', () => {
  const site = servedForAll('examples/booking');

  test('a guest books, follows the link that the form shows, and cancels', async () => {
    const page = await site.open(undefined, '/book', PHONE);
    await page.getByLabel('Date').fill('Old town');
    await page.getByRole('option').last().click();
    await page.getByLabel('Name').fill('Gus <b>Guest</b>');
    await page.getByLabel('Email').fill('gus@example.com');
    await page.locator('button[type=submit]').click();
    await page.getByRole('link', { name: '/_/link#' }).click();
    await expectState(page, 'Confirmed');
    await expectAccessible(page);
    await page.reload();
    await expect(page.getByRole('button', { name: 'Add to calendar' })).toBeInViewport({
      ratio: 1,
    });
    await press(page, 'Cancel the booking');
    await press(page.getByRole('dialog'), 'Cancel the booking');
    await expectState(page, 'Cancelled');
    await page.goto('/events');
    await expect(page.getByRole('link', { name: 'Sign in' })).toBeVisible();

    const author = await site.open('Ada', '/_/dev/calls');
    const mail = author.getByRole('listitem').filter({ hasText: 'To: gus@example.com' }).last();
    await expect(mail.getByRole('link', { name: /\.(pdf|ics)$/ })).toHaveCount(2);
    await expect(author.getByText('http://localhost/')).toHaveCount(0);
    await mail.getByText('As HTML').click();
    await expect(mail.frameLocator('iframe').getByRole('heading')).toContainText('Your seat');
  });
});

describe.skipIf(!browserAvailable)('invoicing under `dev`', () => {
  const site = servedForAll('examples/invoicing');

  test('the author plays a request to an endpoint', async () => {
    const page = await site.open('Ada', '/_/dev/calls');
    const overdue = async () =>
      (await read(page, "/api/records/Invoice?where=record.state=='overdue'")).items;
    const [{ number: invoice, balance: amount, currency }] = await overdue();
    await page.locator('summary', { hasText: 'Play a request' }).click();
    const play = async (body) => {
      await page.getByLabel('Body (JSON)').first().fill(JSON.stringify(body));
      await press(page, 'Play a request');
    };
    await play({ type: 'paid' });
    await expect(page.getByRole('alert').filter({ hasText: 'request.body.id' })).toBeVisible();
    await play({ type: 'paid', id: 'evt_1', invoice, amount, currency });
    await expect(page.getByText('Done', { exact: true })).toBeVisible();
    expect((await overdue()).map(({ number }) => number)).not.toContain(invoice);
  });
});
