import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { eventually, httpReceiver } from '../support/receivers.js';

const ORDERS = `
entities:
  Order: { fields: { note: text, session: { type: text, readonly: true, max: 10 } } }
lifecycles:
  Order:
    initial: open
    states: { open: {}, started: {} }
    transitions:
      pay:
        from: open
        to: started
        ask: checkout
        input: { tip: { type: integer, max: 5 } }
        set: { session: =response.body.id }
        open: =response.body.url
rules:
  Order:
    notHeld: { on: [pay], check: "record.note != 'held'", error: HELD }
    notDeclined: { on: [pay], check: "response.body.id != 'declined'", error: HELD }
roles:
  buyer: { grants: [{ entity: Order, can: [read, create, update, pay] }] }
calls:
  checkout:
    error: NO_PROVIDER
    http:
      url: "{{ env.PAY_URL }}/sessions"
      format: form
      body: { mode: payment, items: [{ name: =record.note, tip: =input.tip }] }
errors:
  HELD: { message: It is held. }
  NO_PROVIDER: { status: 503, message: Try again later. }
`;
const SESSION = { id: 'cs_1', url: 'https://pay.example.com/cs_1' };

onEachDatabase((kind) => {
  async function start() {
    const provider = await httpReceiver();
    const replyWith = (body, status = 200) => {
      provider.answer = (_, response) => response.writeHead(status).end(JSON.stringify(body));
    };
    replyWith(SESSION);
    const site = await startApp(ORDERS, kind, { env: { PAY_URL: provider.url } });
    const buyer = await site.person('Bo', ['buyer', 'admin']);
    const http = await site.http(buyer);
    const { id } = await buyer.create('Order', { note: 'Tea & cake' });
    return {
      ...{ site, provider, replyWith, buyer, http, id },
      pay: (input, headers, query = '') =>
        http.post(`/api/records/Order/${id}/actions/pay${query}`, input, headers),
      deliveries: () => http.all('/api/deliveries'),
    };
  }

  test('the answer goes into the record and `_open`, and a repeat asks nobody', async () => {
    const { provider, pay } = await start();
    const key = { 'idempotency-key': 'one' };
    for (const { body } of [await pay({ tip: 2 }, key), await pay({ tip: 2 }, key)])
      expect(body).toMatchObject({ state: 'started', session: 'cs_1', _open: SESSION.url });
    expect(provider.requests).toHaveLength(1);
    const [{ headers, body }] = provider.requests;
    expect(headers['content-type']).toContain('application/x-www-form-urlencoded');
    expect(Object.fromEntries(new URLSearchParams(body))).toEqual({
      mode: 'payment',
      'items[0][name]': 'Tea & cake',
      'items[0][tip]': '2',
    });
  });

  test('no call is made for a dry run, or for a request that is refused anyway', async () => {
    const { site, provider, buyer, id, pay } = await start();
    expect((await pay({}, {}, '?dryRun=true')).status).toBe(200);
    expect((await pay({ tip: 6 })).body.code).toBe('INVALID');
    const stranger = await site.http(await site.person('Cy'));
    expect((await stranger.post(`/api/records/Order/${id}/actions/pay`)).status).toBe(404);
    await buyer.update('Order', id, { note: 'held' });
    expect((await pay()).body.code).toBe('HELD');
    expect(provider.requests).toEqual([]);
  });

  test('a failure stores nothing, and a second try with its key has the same id', async () => {
    const { site, provider, replyWith, pay } = await start();
    replyWith({}, 500);
    const [before, key] = [await site.dump(), { 'idempotency-key': 'one' }];
    expect(await pay({}, key)).toMatchObject({ status: 503, body: { code: 'NO_PROVIDER' } });
    expect(await site.dump()).toBe(before);
    replyWith(SESSION);
    expect((await pay({}, key)).status).toBe(200);
    const [first, second] = provider.requests.map(({ headers }) => headers['idempotency-key']);
    expect([first, provider.requests.length]).toEqual([second, 2]);
    expect(first).toMatch(/^[\da-f-]{36}$/);
  });

  test.each([
    ['a rule', { ...SESSION, id: 'declined' }],
    ['a field', { ...SESSION, id: 'far too long for it' }],
    ['its address', { ...SESSION, url: 'javascript:alert(1)' }],
  ])('a success that %s then refuses is an unapplied delivery, with advice', async (_, answer) => {
    const { buyer, id, replyWith, pay, deliveries } = await start();
    replyWith(answer);
    expect((await pay()).status).toBeGreaterThanOrEqual(400);
    expect((await buyer.get('Order', id)).state).toBe('open');
    expect(await deliveries()).toMatchObject([
      {
        status: 'unapplied',
        retryable: false,
        answer: expect.stringContaining(answer.id),
        advice: expect.stringContaining('by hand'),
      },
    ]);
  });

  test('a hanging call holds no lock: its own record can be changed, which makes it stale', async () => {
    const { provider, buyer, http, id, pay, deliveries } = await start();
    const hanging = [];
    provider.answer = (_, response) => hanging.push(response);
    // More of them than a pool has connections.
    const paying = Array.from({ length: 25 }, () => pay());
    await eventually(() => expect(hanging).toHaveLength(25));
    expect((await http.patch(`/api/records/Order/${id}`, { note: 'Coffee' })).status).toBe(200);
    expect((await http.post('/api/records/Order')).status).toBe(201);
    for (const response of hanging) response.end(JSON.stringify(SESSION));
    expect(new Set((await Promise.all(paying)).map(({ body }) => body.code))).toEqual(
      new Set(['STALE']),
    );
    expect(await buyer.get('Order', id)).toMatchObject({ state: 'open', note: 'Coffee' });
    expect(new Set((await deliveries()).map(({ status }) => status))).toEqual(
      new Set(['unapplied']),
    );
  });
});
