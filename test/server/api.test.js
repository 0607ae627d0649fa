import { Validator } from '@seriousme/openapi-schema-validator';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const CLAIMS = '/api/records/Claim';
const trip = (amount = '10.00') => ({
  purpose: 'Trip',
  lines: [{ spentOn: '2026-02-27', category: 'travel', amount }],
});

onEachDatabase((database) => {
  async function start() {
    const site = await startApp('examples/expenses', database, { now: '2026-03-02T09:00:00Z' });
    const manager = await site.person('Mia', ['manager']);
    const person = await site.person('Eve', ['employee'], { manager: manager.id });
    return { site, person, eve: await site.http(person), mia: await site.http(manager) };
  }

  test('a record goes through its life', async () => {
    const { eve, mia } = await start();
    const created = await eve.post(
      CLAIMS,
      JSON.stringify(trip('AMOUNT')).replace('"AMOUNT"', '9007199254740993.01'),
    );
    const path = created.headers.get('location');
    expect([
      created.status,
      created.headers.get('etag'),
      created.headers.get('cache-control'),
    ]).toEqual([201, '"1"', 'no-store']);
    expect(created.body).toMatchObject({
      total: '9007199254740993.01',
      approvedBy: null,
      _title: 'Trip',
      _can: ['update', 'delete', 'comment', 'submit'],
    });
    expect((await eve.get(path)).body).toEqual(created.body);
    expect((await eve.patch(path, { purpose: 'First' }, { 'if-match': '"1"' })).body.version).toBe(
      2,
    );
    const stale = await eve.patch(path, { purpose: 'Second' }, { 'if-match': '"1"' });
    expect([stale.status, stale.body.code, stale.headers.get('content-type')]).toEqual([
      412,
      'STALE',
      'application/problem+json; charset=utf-8',
    ]);
    expect((await eve.send('POST', `${path}/actions/submit`)).body.state).toBe('submitted');
    expect((await mia.post(`${path}/actions/sendBack`, { reason: 'No' })).body).toEqual({
      id: created.body.id,
      _can: [],
    });
    const history = await eve.all(`${path}/history`, { limit: 3 });
    expect(history.map(({ action, by }) => `${by.title} ${action}`)).toEqual([
      'Eve create',
      'Eve update',
      'Eve submit',
      'Mia sendBack',
    ]);
    expect((await eve.delete(path, { 'if-match': '"4"' })).status).toBe(204);
    expect((await eve.get(path)).status).toBe(404);
  });

  test('a dry run answers as the write would, and stores nothing', async () => {
    const { site, eve } = await start();
    const { id } = (await eve.post(CLAIMS, trip())).body;
    const before = await site.dump();
    expect(
      (await eve.post(`${CLAIMS}?dryRun=true`, trip('2.5'), { 'idempotency-key': 'k' })).body.total,
    ).toBe('2.50');
    expect((await eve.post(`${CLAIMS}/${id}/actions/submit?dryRun=true`)).body.state).toBe(
      'submitted',
    );
    expect((await eve.delete(`${CLAIMS}/${id}?dryRun=true`)).status).toBe(204);
    expect((await eve.post(`${CLAIMS}?dryrun=true`, trip())).body.detail).toContain(
      'Did you mean `dryRun`?',
    );
    expect(await site.dump()).toBe(before);
  });

  test("an Idempotency-Key is its caller's, for a day, under current access", async () => {
    const { site, eve, mia } = await start();
    const key = { 'idempotency-key': 'one' };
    const [first, ...repeats] = await Promise.all(
      [1, 2, 3, 4].map(() => eve.post(CLAIMS, trip(), key)),
    );
    for (const repeat of repeats) expect([repeat.status, repeat.body]).toEqual([201, first.body]);
    expect((await eve.post(CLAIMS, trip('1'), key)).body.code).toBe('KEY_REUSED');
    expect((await mia.post(CLAIMS, trip(), key)).body.number).toBe('EXP-2026-0002');

    const path = `${CLAIMS}/${first.body.id}`;
    const submit = () =>
      eve.post(`${path}/actions/submit`, {}, { 'idempotency-key': 'two', 'if-match': '"1"' });
    expect((await submit()).body).toEqual((await submit()).body);
    const approve = () => mia.post(`${path}/actions/approve`, {}, { 'idempotency-key': 'three' });
    expect((await approve()).body.state).toBe('approved');
    await site.system.update('User', first.body.claimant.id, { manager: null });
    expect((await approve()).body).toEqual({ id: first.body.id, _can: [] });
    expect((await eve.post(CLAIMS, trip(), key)).body).toEqual(first.body);
    await site.wait(86_400_001);
    expect((await eve.post(CLAIMS, trip(), key)).body.number).toBe('EXP-2026-0003');
  });

  test('a comment repeated under its key is stored once', async () => {
    const { eve } = await start();
    const path = `${CLAIMS}/${(await eve.post(CLAIMS, trip())).body.id}/comments`;
    const send = (text) => eve.post(path, { text }, { 'idempotency-key': 'one' });
    const [first, repeat] = await Promise.all([send('Hello'), send('Hello')]);
    expect([repeat.status, repeat.body]).toEqual([201, first.body]);
    expect((await send('Other')).body.code).toBe('KEY_REUSED');
    expect((await eve.get(path)).body.items).toEqual([first.body]);
  });

  test('bad input gets a problem that names its cause, and changes nothing', async () => {
    const { site, eve } = await start();
    const { id } = (await eve.post(CLAIMS, trip())).body;
    const visitor = await site.http();
    const before = await site.dump();
    const list = (query) => eve.get(CLAIMS, query);
    const cursor = (values) => Buffer.from(JSON.stringify(values)).toString('base64url');
    const cases = [
      [400, 'not valid JSON', eve.post(CLAIMS, '{"purpose":')],
      [400, 'Duplicate key', eve.post(CLAIMS, '{"purpose":"a","purpose":"b"}')],
      [400, '__proto__', eve.post(CLAIMS, '{"__proto__":{"purpose":"a"}}')],
      [400, 'nested', eve.post(CLAIMS, '['.repeat(100_000))],
      [400, 'not valid JSON', eve.post(CLAIMS, '{"purpose":1e999999}')],
      [400, 'JSON object', eve.post(CLAIMS, '[]')],
      [400, 'JSON object', eve.patch(`${CLAIMS}/${id}`, 'null')],
      [400, 'UTF-8', eve.post(CLAIMS, Buffer.from([0x7b, 0xff, 0x7d]))],
      [
        400,
        'Content-Type',
        eve.post(CLAIMS, 'purpose=a', { 'content-type': 'application/x-www-form-urlencoded' }),
      ],
      [400, 'JSON object', eve.post(CLAIMS, '{}', { 'content-type': 'application/octet-stream' })],
      [413, '2 MB', eve.post(CLAIMS, { purpose: 'a'.repeat(2_100_000) })],
      [422, 'broken characters', eve.post(CLAIMS, '{"purpose":"\\ud800"}')],
      [422, 'list of rows', eve.post(CLAIMS, { purpose: 'a', lines: [null, 1] })],
      [400, 'If-Match', eve.patch(`${CLAIMS}/${id}`, {}, { 'if-match': 'latest' })],
      [400, 'Did you mean `purpose`', list({ where: 'record.purpos == "a"' })],
      [400, 'Expected true or false', list({ where: 'record.total' })],
      [400, 'list of all', list({ where: 'Claim.size() > 0' })],
      [400, 'too large', list({ where: `${'('.repeat(900)}true${')'.repeat(900)}` })],
      [400, 'too deeply', list({ where: `${'!'.repeat(100)}true` })],
      [400, 'NUL', list({ q: 'a\0' })],
      [422, 'dates()', list({ where: 'dates(date(1, 1, 1), date(record.createdAt)).size() > 0' })],
      [400, 'cannot be sorted', list({ sort: 'purpose; DROP TABLE "Claim"' })],
      [400, 'cannot be sorted', list({ sort: 'lines' })],
      [400, 'limit', list({ limit: '-1' })],
      [400, 'after', list({ after: 'nonsense' })],
      [400, 'after', list({ sort: 'createdAt', after: cursor(['yesterday', 'a']) })],
      [400, 'after', list({ sort: 'total', after: cursor(['much', 'a']) })],
      [400, 'once', eve.get(`${CLAIMS}?limit=1&limit=2`)],
      [400, 'too long', list({ q: 'a'.repeat(20_000) })],
      [400, 'valid url', eve.get(`${CLAIMS}/%E0%A4%A`)],
      [404, 'no entity', eve.get('/api/records/constructor')],
      [404, 'nothing', eve.get(`${CLAIMS}/%00`)],
      [404, 'no transition', eve.post(`${CLAIMS}/${id}/actions/toString`)],
      [404, 'nothing', eve.get('/api/nothing')],
      [404, 'nothing', eve.get('/_/assets/..%2f..%2f..%2findex.js')],
      [404, 'nothing', eve.post('/api/dev/session', { id })],
      [403, 'administrator', eve.get('/api/deliveries')],
      [403, 'Another site', eve.post(CLAIMS, trip(), { origin: 'https://elsewhere.example' })],
      [401, 'Sign in', visitor.get(CLAIMS)],
      [401, 'Sign in', visitor.post(CLAIMS, trip())],
      [401, 'not valid', visitor.get('/api/app', undefined, { authorization: 'Bearer nothing' })],
    ];
    for (const [status, cause, pending] of cases) {
      const { body } = await pending;
      expect(body, cause).toMatchObject({
        status,
        detail: expect.stringContaining(cause),
        errors: [{ message: expect.any(String) }],
      });
    }
    expect(await site.dump()).toBe(before);
    const longest = await list({ where: Array(75).fill('record.total > 1.001').join(' || ') });
    expect(longest.body.items).toHaveLength(1);
  });

  test("the OpenAPI document is valid, is the caller's, and describes what is sent", async () => {
    const { eve, mia } = await start();
    const [forEve, forMia] = [
      (await eve.get('/api/openapi.json')).body,
      (await mia.get('/api/openapi.json')).body,
    ];
    expect(await new Validator().validate(structuredClone(forMia))).toEqual({ valid: true });
    expect(forMia.paths).toHaveProperty([`${CLAIMS}/{id}/actions/approve`]);
    expect(JSON.stringify(forEve)).not.toMatch(/auditNote|actions\/approve/);
    const ajv = new Ajv2020({ strict: false, validateFormats: false });
    const fits = (schema, value) =>
      ajv.validate({ ...schema, components: forEve.components }, value);
    const { get, post } = forEve.paths[CLAIMS];
    const creation = post.requestBody.content['application/json'].schema;
    expect([
      fits(creation, trip()),
      fits(creation, { ...trip(), state: 'paid' }),
      fits(creation, {}),
    ]).toEqual([true, false, false]);
    await eve.post(CLAIMS, trip());
    expect(
      fits(get.responses[200].content['application/json'].schema, (await eve.get(CLAIMS)).body),
      ajv.errorsText(),
    ).toBe(true);
  });

  test('a record says where it stands, and a form what it would save', async () => {
    const { site, eve } = await start();
    const { id } = (await eve.post(CLAIMS, { purpose: 'Empty' })).body;
    const standing = async () => (await eve.get(`${CLAIMS}/${id}/standing`)).body;
    expect(await standing()).toMatchObject({
      editable: ['purpose', 'lines'],
      transitions: [
        {
          name: 'submit',
          blocked: { reason: 'rule', message: 'Add at least one expense before you submit.' },
          people: [{ title: 'Eve' }],
        },
      ],
    });
    const before = await site.dump();
    const lines = [{ spentOn: '2026-02-27', category: 'meals', amount: '60.01' }];
    expect((await eve.post('/api/preview/Claim', { id, values: { lines } })).body).toMatchObject({
      values: { total: '60.01', claimant: { title: 'Eve' } },
      errors: [
        { code: 'MEAL_OVER_CAP', field: 'lines', message: 'A meal can be claimed up to 60.00.' },
      ],
    });
    expect(await site.dump()).toBe(before);
    await eve.patch(`${CLAIMS}/${id}`, trip());
    await eve.post(`${CLAIMS}/${id}/actions/submit`);
    expect(await standing()).toMatchObject({
      editable: [],
      transitions: [
        { name: 'approve', blocked: { reason: 'notGranted' }, roles: ['Manager'], people: [] },
        { name: 'sendBack' },
        { name: 'remind', system: 'timer', dueAt: '2026-03-05T09:00:00.000Z' },
      ],
    });
  });

  test('comments need their grant, and a mention reaches readers only', async () => {
    const { site, person, eve, mia } = await start();
    const outsider = await site.person('Oli', ['employee']);
    const oli = await site.http(outsider);
    const path = `${CLAIMS}/${(await eve.post(CLAIMS, trip())).body.id}`;
    await eve.post(`${path}/actions/submit`);
    expect((await mia.get(`${path}/readers`)).body.items.map(({ title }) => title)).toEqual([
      'Eve',
      'Mia',
    ]);
    const text = `@[Eve](user:${person.id}) and @[Oli](user:${outsider.id}), why?`;
    expect((await mia.post(`${path}/comments`, { text })).status).toBe(201);
    expect((await eve.get(`${path}/comments`)).body.items).toMatchObject([
      { text, by: { title: 'Mia' } },
    ]);
    expect((await eve.get('/api/inbox')).body).toMatchObject({
      unread: 1,
      items: [{ subject: 'Mia mentioned you in Trip', text: '@Eve and @Oli, why?' }],
    });
    expect((await oli.get('/api/inbox')).body.items).toEqual([]);
    expect([
      (await oli.get(`${path}/comments`)).status,
      (await mia.post(`${path}/comments`, { text: ' ' })).status,
    ]).toEqual([404, 422]);
    await eve.post('/api/inbox/read');
    expect([
      (await eve.get('/api/inbox')).body.unread,
      (await mia.get('/api/inbox')).body.unread,
    ]).toEqual([0, 1]);
  });
});

test('requests and visitors are limited as the constants say', async () => {
  const site = await startApp(`
entities: { Tip: { fields: { text: text } } }
roles: { public: { grants: [{ entity: Tip, can: [create] }] } }
constants: { REQUESTS_PER_MINUTE: 4, VISITOR_WRITES_PER_MINUTE: 2 }`);
  const [visitor, ann, bob] = [
    await site.http(),
    await site.http(await site.person('Ann')),
    await site.http(await site.person('Bob')),
  ];
  const statuses = async (client, count) =>
    (await Promise.all(Array.from({ length: count }, () => client.post('/api/records/Tip'))))
      .map(({ status }) => status)
      .sort();
  expect(await statuses(visitor, 3)).toEqual([201, 201, 429]);
  expect(await statuses(ann, 5)).toEqual([201, 201, 201, 201, 429]);
  expect(await statuses(bob, 1)).toEqual([201]);
  expect(Number((await ann.get('/api/me')).headers.get('retry-after'))).toBeGreaterThan(0);
});
