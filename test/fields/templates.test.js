import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { eventually, httpReceiver, mailReceiver } from '../support/receivers.js';

const specification = (locale) => `
purpose: { locale: ${locale}, timezone: Europe/Berlin }
entities:
  Order:
    title: "{{ record.urgent }}, {{ !record.urgent }}, {{ string(record.urgent) }}, {{ record.price }}, {{ record.year }}, {{ record.due }}"
    fields: { urgent: boolean, price: { type: money, currency: EUR }, year: integer, due: date }
`;

test.for([
  ['en-GB', 'no, yes, false, €1,250.50, 2026, 31 Jan 2026'],
  ['de', 'nein, ja, false, 1.250,50\u00a0€, 2026, 31.01.2026'],
])('a template writes values as people do in %s', async ([locale, title]) => {
  const { system } = await startApp(specification(locale));
  const order = await system.create('Order', { price: '1250.5', year: 2026, due: '2026-01-31' });
  expect(order._title).toBe(title);
});

const CALLS = `
purpose: { locale: de }
entities:
  Order: { fields: { urgent: boolean, contact: email } }
calls:
  tell:
    on: [Order.create]
    notify: { to: [=record.contact], subject: "eilig: {{ record.urgent }}", text: "{{ !record.urgent }}" }
  pass:
    on: [Order.create]
    http:
      method: POST
      url: "{{ env.SHOP }}/orders?urgent={{ record.urgent }}"
      headers: { X-Urgent: "{{ record.urgent }}" }
      body: { urgent: =record.urgent }
`;

test('mail says yes or no, and a request says true or false', async () => {
  const [smtp, shop] = [await mailReceiver(), await httpReceiver()];
  const env = { SMTP_URL: smtp.url, SHOP: shop.url };
  const site = await startApp(CALLS, undefined, {
    env,
    sendsMail: true,
    now: '2026-03-02T09:00:00Z',
  });
  await site.system.create('Order', { contact: 'kim@example.com' });
  await site.wait(5000);
  await site.serve();
  await eventually(() => expect([smtp.mails.length, shop.requests.length]).toEqual([1, 1]));
  expect(smtp.mails[0]).toMatchObject({ subject: 'eilig: nein', text: 'ja\n' });
  expect(shop.requests[0]).toMatchObject({
    url: '/orders?urgent=false',
    headers: { 'x-urgent': 'false' },
    body: '{"urgent":false}',
  });
});
