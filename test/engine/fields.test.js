import { expect, test } from 'vitest';
import { faultsOf, startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { randomness } from '../support/random.js';

const SPECIFICATION = `
purpose: { timezone: Pacific/Auckland }
entities:
  Tag:
    fields: { name: text, retired: boolean }
  Item:
    number: IT-{year}-{0}
    unique: [[room, day]]
    fields:
      greeting: { type: text, default: "='Dear ' + record.name" }
      name: { type: text, default: =record.code, max: 12 }
      code: { type: text, unique: true, pattern: "[A-Z0-9]+" }
      notes: longtext
      mail: email
      site: url
      count: { type: integer, min: 0 }
      amount: { type: money, currency: EUR }
      share: { type: money, currency: EUR, compute: record.amount * 0.15 }
      urgent: boolean
      reason: { type: text, when: record.urgent, required: true }
      room: { type: choice, options: [north, south] }
      colours: { type: choices, options: [red, blue] }
      day: { type: date, min: =today }
      at: datetime
      takes: duration
      tag: { type: ref, to: Tag, where: "!target.retired" }
      tags: { type: refs, to: Tag }
      total: { type: decimal, compute: "record.parts.map(p, p.cost).sum()" }
      parts:
        type: lines
        max: 3
        fields:
          cost: { type: decimal, compute: line.price * line.units }
          price: { type: decimal, required: true }
          units: { type: integer, default: 1 }
          serial: { type: text, unique: true }
          tags: { type: refs, to: Tag }
roles:
  clerk:
    grants:
      - { entity: Item, can: [read, create, update, delete] }
      - { entity: Tag, can: [read, create] }
`;

onEachDatabase((database) => {
  async function start() {
    const site = await startApp(SPECIFICATION, database, { now: '2026-12-30T12:00:00Z' });
    return { site, clerk: await site.person('Cleo', ['clerk']) };
  }

  test('every type comes back as it went in', async () => {
    const { clerk } = await start();
    const tags = [
      await clerk.create('Tag', { name: 'b' }),
      await clerk.create('Tag', { name: 'a' }),
    ];
    const values = {
      code: '00123',
      notes: '<b>\'; DROP TABLE "Item"; -- $1 😀\n',
      mail: 'A.b@example.com',
      site: 'https://example.com/?a=1',
      count: 9007199254740991,
      amount: '9007199254740993.01',
      room: 'south',
      colours: ['blue', 'red'],
      day: '2027-01-01',
      at: '0001-01-01T00:00:00.001Z',
      takes: '1d2h30m',
    };
    const [first, second] = tags.map(({ id, name }) => ({ id, title: name }));
    const { id } = await clerk.create('Item', {
      ...values,
      tag: first,
      tags: [second.id, first],
      parts: [{ price: '1.5', tags: [second] }],
    });
    expect(await clerk.get('Item', id)).toMatchObject({
      ...values,
      name: '00123',
      greeting: 'Dear 00123',
      urgent: false,
      reason: null,
      tag: first,
      tags: [second, first],
      parts: [{ price: '1.50', units: 1, cost: '1.50', tags: [second] }],
      total: '1.50',
      number: 'IT-2026-1',
      version: 1,
      createdBy: { id: clerk.id, title: 'Cleo' },
    });
  });

  test('text is normalized, and derived amounts round away from zero', async () => {
    const { clerk } = await start();
    expect(
      await clerk.create('Item', {
        name: 'e\u0301',
        notes: '',
        amount: '784.50',
        at: '2026-01-01T01:00:00+01:00',
      }),
    ).toMatchObject({
      name: 'é',
      notes: null,
      share: '117.68',
      at: '2026-01-01T00:00:00.000Z',
    });
    expect((await clerk.create('Item', { amount: '-784.50' })).share).toBe('-117.68');
  });

  test('each bad value is named, all in one answer', async () => {
    const { site, clerk } = await start();
    const retired = await clerk.create('Tag', { retired: true });
    const cases = {
      name: ['much too long a name', 'OUT_OF_RANGE'],
      code: ['AB\n', 'PATTERN'],
      notes: ['a\0b', 'WRONG_TYPE'],
      mail: ['a@example.com\nBcc: b@example.com', 'WRONG_TYPE'],
      site: ['javascript:alert(1)', 'WRONG_TYPE'],
      count: ['9007199254740992', 'OUT_OF_RANGE'],
      amount: ['0.001', 'OUT_OF_RANGE'],
      share: ['1', 'READ_ONLY'],
      urgent: ['yes', 'WRONG_TYPE'],
      reason: ['not urgent', 'READ_ONLY'],
      room: ['east', 'NOT_AN_OPTION'],
      colours: ['red', 'WRONG_TYPE'],
      day: ['2026-12-30', 'OUT_OF_RANGE'],
      at: ['2026-01-01T00:00:00', 'WRONG_TYPE'],
      takes: [5, 'WRONG_TYPE'],
      tag: [retired.id, 'NOT_AN_OPTION'],
      tags: [['nobody'], 'UNKNOWN_REFERENCE'],
      number: ['IT-1', 'READ_ONLY'],
      constructor: [1, 'UNKNOWN_FIELD'],
    };
    const values = Object.fromEntries(
      Object.entries(cases).map(([name, [value]]) => [name, value]),
    );
    const parts = [{ price: 1 }, { units: 1.5 }, { id: 'foreign', price: '1e16' }];
    const refusal = await site.refuses('INVALID', () => clerk.create('Item', { ...values, parts }));
    expect(faultsOf(refusal).sort()).toEqual(
      [
        ...Object.entries(cases).map(([name, [, code]]) => `${name} ${code}`),
        ...[
          'parts[1].price REQUIRED',
          'parts[1].units OUT_OF_RANGE',
          'parts[2].id UNKNOWN_REFERENCE',
          'parts[2].price OUT_OF_RANGE',
        ],
      ].sort(),
    );
  });

  test('an overlong list is refused before its rows are looked at', async () => {
    const { site, clerk } = await start();
    const refusal = await site.refuses('INVALID', () =>
      clerk.create('Item', { parts: Array(5001).fill({}) }),
    );
    expect(refusal.errors).toMatchObject([
      { field: 'parts', code: 'OUT_OF_RANGE', limit: { value: '5000' } },
    ]);
  });

  test('a computed value that outgrows its column refuses the write', async () => {
    const { site, clerk } = await start();
    const refusal = await site.refuses('INVALID', () =>
      clerk.create('Item', { parts: [{ price: '9e15', units: 100 }] }),
    );
    expect(faultsOf(refusal)).toEqual(['parts[0].cost OUT_OF_RANGE']);
  });

  test('constraints bind what changes, and `required` follows `when`', async () => {
    const { site, clerk } = await start();
    const { id } = await clerk.create('Item', { day: '2026-12-31' });
    await site.wait(5 * 86_400_000);
    expect((await clerk.update('Item', id, { name: 'later', day: '2026-12-31' })).version).toBe(2);
    expect(
      faultsOf(await site.refuses('INVALID', () => clerk.update('Item', id, { urgent: true }))),
    ).toEqual(['reason REQUIRED']);
    await clerk.update('Item', id, { urgent: true, reason: 'fire' });
    expect(await clerk.update('Item', id, { urgent: false })).toMatchObject({
      reason: 'fire',
      version: 4,
    });
    expect((await clerk.update('Item', id, { urgent: false })).version).toBe(4);
  });

  test('lines keep their ids, and a write replaces the list', async () => {
    const { site, clerk } = await start();
    const { id, parts } = await clerk.create('Item', {
      parts: [{ price: 1 }, { price: 2 }, { price: 3 }],
    });
    const updated = await clerk.update('Item', id, {
      parts: [{ ...parts[2], units: 2 }, { price: 5 }, { id: parts[0].id }],
    });
    expect(updated.parts).toMatchObject([
      { id: parts[2].id, cost: '6.00' },
      { cost: '5.00' },
      parts[0],
    ]);
    expect(updated.total).toBe('12.00');
    const other = await clerk.create('Item', {});
    await site.refuses('INVALID', () => clerk.update('Item', other.id, { parts: [parts[0]] }));
    await site.refuses('INVALID', () =>
      clerk.update('Item', id, { parts: [{ ...parts[0], cost: '0' }] }),
    );
    await site.refuses('INVALID', () =>
      clerk.update('Item', id, { parts: [...updated.parts, { price: 1 }] }),
    );
  });

  test('a duplicate names its field, and nulls never collide', async () => {
    const { site, clerk } = await start();
    await clerk.create('Item', { code: 'A', room: 'north', day: '2027-02-01' });
    await Promise.all([
      clerk.create('Item', { room: 'north' }),
      clerk.create('Item', { room: 'north' }),
    ]);
    const faults = async (values) =>
      faultsOf(await site.refuses('DUPLICATE', () => clerk.create('Item', values)));
    expect(await faults({ code: 'A' })).toEqual(['code DUPLICATE']);
    expect(await faults({ room: 'north', day: '2027-02-01' })).toEqual([
      'room DUPLICATE',
      'day DUPLICATE',
    ]);
    expect(
      await faults({
        parts: [
          { price: 1, serial: 'x' },
          { price: 1, serial: 'x' },
        ],
      }),
    ).toEqual(['parts[1].serial DUPLICATE']);
  });

  test("a series has no gap but a deletion's, and restarts with the application's year", async () => {
    const { site, clerk } = await start();
    const next = async () => (await clerk.create('Item', {})).number;
    await clerk.delete('Item', (await clerk.create('Item', {})).id);
    await clerk.create('Item', {}, { dryRun: true });
    await site.refuses('INVALID', () => clerk.create('Item', { count: -1 }));
    expect(await next()).toBe('IT-2026-2');
    for (let count = 0; count < 8; count++) await next();
    await site.wait(86_400_000);
    expect(await next()).toBe('IT-2027-1');
    const { items } = await clerk.list('Item', { sort: '-number', limit: 3 });
    expect(items.map((item) => item.number)).toEqual(['IT-2027-1', 'IT-2026-10', 'IT-2026-9']);
  });

  test('a unique value is held to what an index can take', async () => {
    const site = await startApp(
      `entities:
  Page:
    unique: [[site, path]]
    fields: { site: text, path: { type: text, max: 5000 } }
`,
      database,
    );
    const { below } = randomness(1);
    // Random, or PostgreSQL would compress it.
    const path = Array.from({ length: 833 }, () =>
      String.fromCodePoint(0x4e00 + below(20_000)),
    ).join('');
    await site.system.create('Page', { site: 'a', path });
    const refused = await site.refuses('INVALID', () =>
      site.system.create('Page', { site: 'ab', path }),
    );
    expect(faultsOf(refused)).toEqual(['path OUT_OF_RANGE']);
  });
});
