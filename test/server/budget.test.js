import { request } from 'node:http';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { httpClient } from '../support/http.js';
import { eventually } from '../support/receivers.js';

const SPECIFICATION = `
purpose: { name: Notes, timezone: Europe/Berlin }
entities:
  Note:
    title: "{{ record.name }}"
    fields:
      name: { type: text, max: 1000 }
      body: longtext
      amount: integer
      price: { type: decimal, scale: 2 }
      day: date
      secret: boolean
      parent: { type: ref, to: Note }
      children: { type: related, from: Note.parent }
      parts: { type: lines, fields: { text: longtext } }
      scan: file
  Plan:
    fields:
      until: date
rules:
  Plan:
    quadratic:
      check: >
        dates(today, record.until).all(a, dates(today, record.until).exists(b, b == a))
roles:
  member:
    grants:
      - { entity: Note, can: [read, export, comment], where: "!record.secret && record.createdBy == user" }
      - { entity: Note, can: [create, update], where: record.createdBy == user }
      - { entity: Plan, can: [read, create] }
`;

const NOTES = '/api/records/Note';
const MEGABYTE = 1024 * 1024;
const LATE = "addBusinessTime(d + duration('1h'), duration('800d'))";
const doubled = (seed, operator) => `[${seed}]${`.map(a, a ${operator} a)`.repeat(26)}.first()`;
const text = (millions) => 'x '.repeat(millions * 500_000);

/** Within every budget, but takes seconds for each record. */
const SLOW = `dates(record.day, addDays(record.day, 250)).exists(d, ${LATE} < record.createdAt)`;

const TOO_MUCH = {
  'business time for each of many dates': `dates(today, addDays(today, 36000)).exists(d, ${LATE} < record.createdAt)`,
  'the same from a field': `dates(record.day, addDays(record.day, 36000)).exists(d, ${LATE} < record.createdAt)`,
  'the same for literal dates': `dates(date(2000, 1, 1), date(2005, 1, 1)).exists(d, ${LATE} < record.createdAt)`,
  'the same, all of it constant': `dates(date(2000, 1, 1), date(2000, 6, 1)).map(d, ${LATE}).size() == 0`,
  'a long join of constants': `record.name == dates(date(2000, 1, 1), date(2009, 1, 1)).map(d, string(d)).join('${'x'.repeat(1800)}')`,
  'a long join in the database': `record.name == dates(today, addDays(today, 9000)).map(d, string(d)).join('${'x'.repeat(1800)}')`,
  'a constant text that doubles': `record.name == ${doubled("'ab'", '+')}`,
  'a constant number that squares': `record.amount == ${doubled('99', '*')}`,
  'SQL that doubles': `'a' == ${doubled('record.name', '+')}`,
  'a pattern of many states': `record.name.matches('${'(.{250}){4}'.repeat(80)}')`,
};

/** Starts a request whose answer is never read. It ends with the test, or by `destroy`. */
function leaveOpen({ url, token }, path, { start, headers } = {}) {
  const sent = request(url + path, {
    method: start ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${token}`, ...headers },
    agent: false,
  });
  sent.on('error', () => undefined);
  sent.on('response', (response) => {
    sent.status = response.on('error', () => undefined).statusCode;
  });
  if (start) sent.write(start);
  else sent.end();
  onTestFinished(() => sent.destroy());
  return sent;
}

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

onEachDatabase((database) => {
  let site;
  let people = 0;
  beforeAll(async () => {
    site = await startApp(SPECIFICATION, database, { shared: true });
    await site.serve();
  });
  afterAll(() => site.close());

  /** A new person with notes of their own. */
  async function member(...notes) {
    const person = await site.person(`P${people++}`, ['member']);
    const ids = [];
    for (const note of notes)
      ids.push(
        (await person.create('Note', { name: 'A', amount: 2, day: '2099-01-01', ...note })).id,
      );
    return { person, ids, http: await site.http(person) };
  }

  describe('work', () => {
    test.each(Object.entries(TOO_MUCH))('a filter is refused for %s', async (_, where) => {
      const { http } = await member({});
      for (const path of [NOTES, '/api/totals/Note', '/api/export/Note'])
        expect((await http.get(path, { where })).body).toMatchObject({ code: 'TOO_LARGE' });
    });

    test('filters of ordinary size are answered', async () => {
      const { person } = await member({});
      for (const where of [
        'dates(record.day, addDays(record.day, 3650)).exists(d, weekday(d) > 5)',
        'record.day in dates(date(2098, 1, 1), date(2099, 12, 31))',
        "dates(record.day, addDays(record.day, 200)).all(d, addBusinessTime(d + duration('1h'), duration('1h')) > now)",
        "record.createdAt > addBusinessTime(date(2020, 1, 1) + duration('1h'), duration('400h'))",
        "record.name.matches('(?i)^[a-z]{1,200}$') && [record.name, 'b'].join(', ') == 'A, b'",
      ])
        expect((await person.list('Note', { where })).items, where).toHaveLength(1);
    });

    test('a text that is too long is refused, but only for a record that the asker reads', async () => {
      const { person, ids } = await member({});
      const twice = (note) => `${note}.body + ${note}.body == 'a'`;
      const filters = [twice('record'), `record.children.exists(c, ${twice('c')})`];
      const child = { body: text(4.1), parent: ids[0] };
      await person.create('Note', { ...child, secret: true });
      for (const where of filters) expect((await person.list('Note', { where })).items).toEqual([]);
      await person.create('Note', child);
      for (const where of filters)
        await expect(person.list('Note', { where })).rejects.toMatchObject({ code: 'TOO_LARGE' });
    });

    test("a write whose values make the specification's rule too costly is refused", async () => {
      const { person } = await member();
      const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
      await person.create('Plan', { until: inDays(365) });
      await expect(person.create('Plan', { until: inDays(30_000) })).rejects.toMatchObject({
        code: 'TOO_LARGE',
      });
      expect((await person.list('Plan')).items).toHaveLength(1);
    });

    test('a long body keeps its texts and exact numbers, and one of huge numbers is refused', async () => {
      const { http } = await member();
      const body = `"quoted": \\ é 😀 1e3\n`.repeat(5000);
      const json = JSON.stringify({ name: '0', body, parts: [{ text: body }] });
      const created = await http.post(NOTES, json.replace('{', '{"price":9007199254740993.01,'));
      expect(created.body).toMatchObject({ name: '0', body, parts: [{ text: body }] });
      expect(created.text).toContain('9007199254740993.01');
      expect((await http.post(NOTES, json.replace('{', '{"name":"1",'))).status).toBe(400);
      expect((await http.post(NOTES, `[${'1e999,'.repeat(300_000)}1]`)).body.code).toBe(
        'TOO_LARGE',
      );
    });
  });

  describe('size', () => {
    test('a page of large records ends early, and its `next` leads to the rest', async () => {
      const { http, ids } = await member(...times(5, () => ({ body: text(1.5) })), {});
      for (const sort of ['createdAt', 'name']) {
        const { body } = await http.get(NOTES, { sort, limit: 200 });
        expect(body).toMatchObject({ items: { length: 2 }, next: expect.any(String) });
        expect((await http.all(NOTES, { sort })).map(({ id }) => id)).toEqual(ids);
      }
      const exported = (await http.get('/api/export/Note', { format: 'json' })).body;
      expect(exported.map(({ id }) => id)).toEqual(ids);
    });

    test('a page of history ends early too', async () => {
      const { person, http, ids } = await member({});
      for (let n = 0; n < 4; n++) await person.update('Note', ids[0], { body: `${n}${text(1)}` });
      const path = `${NOTES}/${ids[0]}/history`;
      expect((await http.get(path)).body.items).toHaveLength(3);
      expect((await http.all(path)).map(({ version }) => version)).toEqual([1, 2, 3, 4, 5]);
    });

    test('and so does a page of comments', async () => {
      const large = await startApp(`${SPECIFICATION}constants: { MAX_PAGE_SIZE: 500 }`, database);
      const ann = await large.person('Ann', ['member']);
      const { id } = await ann.create('Note', {});
      for (let n = 0; n < 201; n++) await ann.comment('Note', id, 'x'.repeat(20_000));
      const { items, next } = await ann.comments('Note', id, { limit: 500 });
      expect(items).toHaveLength(199);
      expect(await ann.comments('Note', id, { after: next })).toMatchObject({
        items: { length: 2 },
        next: null,
      });
    });

    test('a record cannot grow without bound, and one larger than a page is still listed', async () => {
      const { person, ids } = await member({ parts: times(3, () => ({ text: text(2) })) });
      const [{ parts }] = (await person.list('Note')).items;
      const more = [...parts.map(({ id }) => ({ id })), { text: text(2.1) }];
      await expect(person.update('Note', ids[0], { parts: more })).rejects.toMatchObject({
        code: 'TOO_LARGE',
      });
    });

    test('a long title is cut wherever it is shown', async () => {
      const { person, ids } = await member({ name: '😀'.repeat(400) });
      const title = `${'😀'.repeat(249)}…`;
      expect((await person.get('Note', ids[0]))._title).toBe(title);
      expect((await person.create('Note', { parent: ids[0] })).parent.title).toBe(title);
    });

    test.each([NOTES, '/api/export/Note'])(
      'a caller who reads no answers of %s is refused until they hang up',
      async (path) => {
        const [{ http }, other] = [await member({ body: text(7.9) }), await member({})];
        const unread = times(7, () => leaveOpen(http, path));
        await eventually(() => expect(unread.map(({ status }) => status)).toContain(429));
        expect((await other.http.get(path)).status).toBe(200);
        for (const sent of unread) sent.destroy();
        await eventually(async () =>
          expect((await http.get(`${path}?where=false`)).status).toBe(200),
        );
      },
    );

    test.each([
      ['bodies', NOTES, 'application/json', 2 * MEGABYTE, 9],
      [
        'uploads',
        '/api/files?entity=Note&field=scan&name=a',
        'application/octet-stream',
        20 * MEGABYTE,
        27,
      ],
    ])('unfinished %s are bounded for each caller', async (_, path, type, length, count) => {
      const { http } = await member();
      const headers = { 'content-type': type, 'content-length': length };
      const open = times(count, () => leaveOpen(http, path, { headers, start: '{' }));
      await eventually(() => expect(open.flatMap(({ status }) => status ?? [])).toEqual([429]));
      for (const sent of open) sent.destroy();
      const body = JSON.stringify({ body: text(0.1) });
      await eventually(async () =>
        expect((await http.post(path, body, { 'content-type': type })).status).toBe(201),
      );
    });
  });

  test('slow reads leave room for other people, and end when their caller leaves', async () => {
    const [{ http }, other] = [await member(...times(20, () => ({}))), await member({})];
    const slow = times(12, () =>
      leaveOpen(http, `${NOTES}?${new URLSearchParams({ where: SLOW })}`),
    );
    // Long enough to leave SQLite's main thread, where the slow reads are.
    const where = 'dates(record.day, addDays(record.day, 10000)).all(d, weekday(d) > 0)';
    for (let n = 0; n < 3; n++)
      expect((await other.http.get(NOTES, { where })).body.items).toHaveLength(1);
    expect(slow.map(({ status }) => status)).toEqual(times(12, () => undefined));

    for (const sent of slow) sent.destroy();
    // Had they run on, they would hold this person's share for minutes.
    expect((await http.get(NOTES, { where, limit: 1 })).body.items).toHaveLength(1);
  });

  test('a burst of requests is counted one by one', async () => {
    const counts = await Promise.all(times(20, () => site.app.database.countRate('burst', 1)));
    expect(counts.map(({ count }) => count)).toEqual(times(20, (n) => n + 1));
  });

  test('requests with a bad token count against their address', async () => {
    const limited = await startApp(
      `${SPECIFICATION}constants: { REQUESTS_PER_MINUTE: 3 }`,
      database,
      {
        env: { METRICS_TOKEN: 'right' },
      },
    );
    const good = await limited.http(await limited.person('Ann', ['member']));
    const statuses = [];
    for (const path of [NOTES, '/api/metrics', NOTES, NOTES, '/api/metrics'])
      statuses.push((await httpClient(good.url, 'nf_wrong').get(path)).status);
    expect(statuses).toEqual([401, 401, 401, 429, 429]);
    expect((await good.get(NOTES)).status).toBe(200);
  });
});

test('an effect may change more records than one budget would pay for', async () => {
  const { system } = await startApp(`
entities:
  Year: { fields: { end: datetime } }
  Job:
    fields:
      start: { type: datetime, default: "2026-01-01T00:00:00Z" }
      end: datetime
      worked: { type: duration, compute: "businessTimeBetween(record.start, record.end)" }
lifecycles:
  Year:
    initial: open
    states: { open: {}, closed: { final: true } }
    transitions:
      close:
        from: open
        to: closed
        effects: [{ update: "=Job.filter(j, j.end == null)", values: { end: =record.end } }]
`);
  await Promise.all(times(600, () => system.create('Job', {})));
  const { id } = await system.create('Year', { end: '2027-01-01T00:00:00Z' });
  await system.do('Year', id, 'close');
  expect((await system.list('Job', { where: 'record.worked != null', count: true })).count).toBe(
    600,
  );
});
