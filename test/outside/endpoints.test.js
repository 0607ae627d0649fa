import Stripe from 'stripe';
import { expect, test } from 'vitest';
import { tidy } from '../../src/engine/housekeeping.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { postSigned, SECRET } from './support.js';

const DAY = 86_400_000;
const NOW = '2026-03-02T09:00:00Z';
const at = new Date(NOW);

const hooks = (
  scheme = 'standard',
  keys = "when: request.body.type == 'paid', once: =request.body.id",
) => `
screens:
  /hooks/in:
    endpoint: { verify: { scheme: ${scheme}, secret: HOOK_SECRET }, ${keys},
      effects: [{ create: Payment, values: { reference: =request.body.id, amount: =request.body.amount } }] }
entities:
  Payment: { fields: { reference: text, amount: { type: money, currency: EUR } } }
rules:
  Payment:
    small: { check: record.amount == null || record.amount <= MOST, error: TOO_MUCH }
errors: { TOO_MUCH: { status: 409, message: That is too much. } }
constants: { MOST: { value: 100, editableBy: [admin] } }
`;
const paid = (id, amount = 5) => ({ type: 'paid', id, amount, card: 'a private detail' });

onEachDatabase((kind) => {
  async function start() {
    const site = await startApp(hooks(), kind, { now: NOW, env: { HOOK_SECRET: SECRET } });
    const url = await site.serve();
    const admin = await site.http(await site.person('Ada', ['admin']));
    return {
      ...{ site, admin },
      post: (body, options) =>
        postSigned(url, '/hooks/in', body, { at: new Date(site.app.clock()), ...options }),
      payments: async () => (await site.system.list('Payment')).items.map((it) => it.amount),
      outcomes: async () =>
        (await admin.all('/api/arrivals')).map((it) => `${it.key} ${it.outcome}`).sort(),
    };
  }

  test('a key counts once, however many requests bring it at the same time, and for good', async () => {
    const { site, post, payments, outcomes } = await start();
    const answers = await Promise.all([1, 2, 3, 4].map(() => post(paid('a', 19.99))));
    expect(answers.map(({ status }) => status)).toEqual([204, 204, 204, 204]);
    expect((await post({ type: 'other', id: 'b' })).status).toBe(204);
    expect(await outcomes()).toEqual([
      'a done',
      'a repeated',
      'a repeated',
      'a repeated',
      'b ignored',
    ]);
    await site.wait(400 * DAY);
    await tidy(site.app);
    expect((await post(paid('a'))).status).toBe(204);
    expect(await payments()).toEqual(['19.99']);
  });

  test('a refused request uses up no key, and an administrator retries it without seeing its body', async () => {
    const { site, admin, post, payments } = await start();
    expect(await post(paid('a', 500))).toMatchObject({ status: 409, body: { code: 'TOO_MUCH' } });
    const listed = await admin.get('/api/arrivals');
    const [{ id, ...arrival }] = listed.body.items;
    expect(arrival).toMatchObject({
      key: 'a',
      outcome: 'refused',
      retryable: true,
      at: expect.stringContaining('2026-03-02'),
    });
    expect(listed.text).not.toContain('private');
    const other = await site.http(await site.person('Bo'));
    expect((await other.post(`/api/arrivals/${id}/retry`)).status).toBe(403);
    await admin.patch('/api/constants', { MOST: 1000 });
    expect((await admin.post(`/api/arrivals/${id}/retry`)).body).toMatchObject({
      outcome: 'done',
      retryable: false,
    });
    expect((await post(paid('a', 500))).status).toBe(204);
    expect(await payments()).toEqual(['500.00']);
    expect(await site.dump()).not.toContain('private');
  });

  test('the body of a refused request is dropped after 30 days', async () => {
    const { site, post } = await start();
    await post(paid('a', 500));
    for (const [days, isKept] of [
      [29, true],
      [2, false],
    ]) {
      await site.wait(days * DAY);
      await tidy(site.app);
      expect((await site.dump()).includes('private')).toBe(isKept);
    }
  });

  test('bad requests get a clear answer and store no record', async () => {
    const { site, post, payments } = await start();
    const refusalOf = async (...given) => {
      const { status, body } = await post(...given);
      return `${status} ${body?.detail}`;
    };
    expect(await refusalOf({ type: 'paid' })).toMatch(/^400 .*request\.body\.id/);
    expect(await refusalOf(paid('a', 'five'))).toMatch(/^4\d\d /);
    expect(await refusalOf(paid('a'), { secret: 'whsec_b3RoZXI=' })).toMatch(/^401 .*wrong/);
    expect(await refusalOf(paid('a'), { at: new Date(at - 301_000) })).toMatch(
      /^401 .*five minutes/,
    );
    expect(await refusalOf('x'.repeat(3_000_000))).toMatch(/^413 /);
    expect((await (await site.http()).get('/hooks/in')).status).toBe(405);
    expect(await payments()).toEqual([]);
  });
});

test('a notice that comes before its record is refused, and counts when it is sent again', async () => {
  const effect = /\{ create: Payment.*\} \}\]/;
  const update =
    '{ update: "=Payment.find(p, p.reference == request.body.id)", values: { amount: 1 } }]';
  const site = await startApp(hooks().replace(effect, update), undefined, {
    env: { HOOK_SECRET: SECRET },
  });
  const post = async () => (await postSigned(await site.serve(), '/hooks/in', paid('a'))).status;
  expect(await post()).toBe(404);
  const { id } = await site.system.create('Payment', { reference: 'a' });
  expect([await post(), (await site.system.get('Payment', id)).amount]).toEqual([204, '1.00']);
});

const STRIPE_BODY = '{"id": "evt_é"}';

test.each([
  [
    'stripe',
    'whsec_abc',
    STRIPE_BODY,
    {
      'stripe-signature': Stripe.webhooks.generateTestHeaderString({
        payload: STRIPE_BODY,
        secret: 'whsec_abc',
        timestamp: at / 1000,
      }),
    },
  ],
  // The test values of GitHub's "Validating webhook deliveries".
  [
    'github',
    "It's a Secret to Everybody",
    'Hello, World!',
    {
      'x-hub-signature-256':
        'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17',
    },
  ],
  ['bearer', 'open sesame', '{}', { authorization: 'Bearer open sesame' }],
])(
  'the scheme %s takes what its provider sends, and nothing else',
  async (scheme, secret, body, headers) => {
    const env = {};
    const site = await startApp(hooks(scheme, 'when: "true"'), undefined, { now: NOW, env });
    const http = await site.http();
    const statusOf = async (...given) => (await http.post('/hooks/in', ...given)).status;
    expect(await statusOf(body, headers)).toBe(503);
    env.HOOK_SECRET = `${secret}x`;
    expect(await statusOf(body, headers)).toBe(401);
    env.HOOK_SECRET = secret;
    expect(await statusOf(body)).toBe(401);
    expect(await statusOf(body, headers)).toBe(204);
    expect(await statusOf(`${body} `, headers)).toBe(scheme === 'bearer' ? 204 : 401);
    await site.wait(301_000);
    expect(await statusOf(body, headers)).toBe(scheme === 'stripe' ? 401 : 204);
  },
);
