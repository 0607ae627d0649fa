import { describe, test } from 'vitest';
import { pagesOf } from '../documents/support.js';
import { postSigned, SECRET } from '../outside/support.js';
import { startApp } from '../support/app.js';
import { DATABASES } from '../support/databases.js';
import { launch } from '../support/process.js';
import { eventually, httpReceiver, mailReceiver } from '../support/receivers.js';
import {
  browserAvailable,
  browserForAll,
  expect,
  expectAccessible,
  expectState,
  PHONE,
  press,
  signedIn,
} from './support.js';

describe.skipIf(!browserAvailable)('an invoice, from its issue to its payment', () => {
  const newPage = browserForAll();

  for (const kind of DATABASES)
    test.skipIf(kind.skip)(`on ${kind.name}`, async () => {
      // This process only prepares and reads: it runs no worker.
      const site = await startApp('examples/invoicing', kind);
      const [smtp, provider] = [await mailReceiver(), await httpReceiver()];
      provider.answer = ({ method }, response) =>
        method === 'POST'
          ? response.end(JSON.stringify({ url: `${provider.url}/pay/1` }))
          : response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Your card</h1>');
      const env = {
        SMTP_URL: smtp.url,
        PAYMENTS_URL: provider.url,
        PAYMENTS_KEY: 'key',
        PAYMENTS_SECRET: SECRET,
      };
      const serve = (port) =>
        launch(['serve', 'examples/invoicing', '--database', site.location, '--port', port], {
          env,
        });
      const ada = await site.person('Ada', ['admin']);
      const product = await ada.create('Product', { name: 'Design', currency: 'EUR', price: 100 });
      const client = await ada.create('Client', {
        name: 'Żółć',
        email: 'client@example.com',
        address: 'Cork',
        currency: 'EUR',
      });
      const { id } = await ada.create('Invoice', {
        client: client.id,
        lines: [{ product: product.id }],
      });
      const first = serve('0');
      const url = await first.address();

      const clerk = await signedIn(newPage, { ...site, serve: () => url }, ada);
      await clerk.goto(`/invoices/${id}`);
      await press(clerk, 'Issue');
      await press(clerk.getByRole('dialog'), 'Issue');
      await expectState(clerk, 'Sent');
      const mail = await eventually(() => smtp.mails[0].html && smtp.mails[0]);
      const [{ filename, content }] = mail.attachments;
      const number = filename.replace('.pdf', '');
      expect(pagesOf({ bytes: content })[0]).toMatch(
        new RegExp(`Invoice ${number}.*Żółć.*Total €123.00`),
      );

      const customer = await newPage(url, PHONE);
      const [, link] = /href="([^"]+)"/.exec(mail.html);
      await customer.goto(link);
      await expectState(customer, 'Sent');
      await expectAccessible(customer);
      const { answer } = provider;
      provider.answer = (_, response) => response.writeHead(500).end();
      await press(customer, 'Pay');
      await expect(customer.getByText('does not work just now')).toHaveText(
        /or pay by transfer\.$/,
      );
      Object.assign(provider, { answer, requests: [] });
      await press(customer, 'Pay');
      await expect(customer.locator('h1')).toHaveText('Your card');
      expect(customer.mishaps.splice(0)).toContain(`${provider.url}/pay/1`);
      const [checkout, visit] = provider.requests;
      expect(JSON.parse(checkout.body)).toEqual({
        invoice: number,
        amount: '123.00',
        currency: 'EUR',
      });
      expect(JSON.stringify(visit.headers)).not.toContain('nfl_');

      // The server is killed while the first notice waits for the database.
      const notice = { type: 'paid', id: 'evt_1', invoice: number, amount: 50, currency: 'EUR' };
      const notify = (content = notice) => postSigned(url, '/hooks/payments', content);
      await site.app.database.transaction(
        async () => {
          const lost = notify().catch(() => 'no answer');
          await fetch(`${url}/healthz`);
          await first.stop('SIGKILL');
          expect(await lost).toBe('no answer');
        },
        { exclusive: true },
      );
      await serve(new URL(url).port).address();
      expect([(await notify()).status, (await notify()).status]).toEqual([204, 204]);
      expect(await ada.get('Invoice', id)).toMatchObject({ state: 'partial', paid: '50.00' });
      await notify({ ...notice, id: 'evt_2', amount: 73 });

      await customer.goBack();
      await expectState(customer, 'Paid');
      await clerk.goto('/_/arrivals');
      await expect(clerk.locator('tbody .badge')).toHaveText(['Done', 'Repeated', 'Done']);
      await expectAccessible(clerk);
      await clerk.goto('/_/deliveries');
      await expect(clerk.getByRole('row', { name: 'client@example.com' })).toContainText(number);
    });
});
