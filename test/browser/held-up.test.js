import { describe, test } from 'vitest';
import { startApp } from '../support/app.js';
import { browserAvailable, browserForAll, expect, press, signedIn } from './support.js';

const PAYMENTS = `
entities:
  Payment: { fields: { name: text, amount: integer, paidAt: time } }
lifecycles:
  Payment:
    initial: new
    states: { new: {}, booked: { final: true } }
    transitions:
      book: { from: new, to: booked, auto: true, when: record.amount > 0 }
      reduce:
        confirm: "Reduce {{ record.name }} from {{ record.amount }} to 100?"
        set: { amount: 100 }
        waits: true
rules:
  Payment: { cap: { on: book, check: record.amount <= 100, error: OVER_CAP } }
errors:
  OVER_CAP: { message: "{{ record.amount }} is more than is owed." }
roles:
  clerk: { grants: [{ entity: Payment, can: [read, create, update, reduce] }] }
`;

describe.skipIf(!browserAvailable)('a refused automatic transition', () => {
  const newPage = browserForAll();

  test('is told to the writer, and stays on the record until it is mended', async () => {
    const site = await startApp(PAYMENTS);
    const clerk = await site.person('Clerk', ['clerk']);
    const page = await signedIn(newPage, site, clerk);

    await page.goto('/_/records/Payment/new');
    await page.getByLabel('Name').fill('Rent');
    await page.getByLabel('Amount').fill('500');
    await page.getByLabel('Paid at').fill('09:30');
    await page.screenshot({ path: '/tmp/shots/flow-form.png' });
    await press(page, 'Create');
    await expect(page.getByText('Saved, but the next step is held up. 500 is more')).toBeVisible();
    await page.screenshot({ path: '/tmp/shots/flow-1280.png' });
    expect((await clerk.list('Payment')).items).toMatchObject([{ paidAt: '09:30' }]);

    await page.goto('/');
    await page.getByRole('link', { name: 'Rent' }).first().click();
    const notice = page.getByText('“Book” is held up. 500 is more than is owed.');
    await expect(notice).toBeVisible();
    await page.setViewportSize({ width: 390, height: 800 });
    await page.screenshot({ path: '/tmp/shots/flow-390.png' });
    await press(page, 'Reduce');
    const dialog = page.getByRole('dialog');
    await expect(dialog).toContainText('Reduce Rent from 500 to 100?');
    await press(dialog, 'Reduce');
    await expect(page.getByText('Rent is now booked')).toBeVisible();
    await expect(notice).toBeHidden();
  });
});
