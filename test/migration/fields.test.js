import { describe, expect, test } from 'vitest';
import { DATABASES } from '../support/databases.js';
import { ALLOW_LOSS, Live } from './support.js';

const items = (fields, more = '') =>
  `purpose: { timezone: Europe/Berlin }\nentities:\n  Item: { fields: { ${fields} } }\n${more}`;

async function holding(kind, fields, records, more) {
  const live = await Live.start(kind, items(fields, more));
  for (const values of records) await live.system.create('Item', values);
  return live;
}

/** The value that each record's history ends with. */
async function latestInHistory(live, field) {
  const ids = await live.column('Item', 'id');
  const histories = await Promise.all(ids.map((id) => live.system.history('Item', id)));
  return histories.map(
    ({ items }) => items.findLast(({ changes }) => changes[field])?.changes[field].to,
  );
}

const DECIMAL = (scale) => `{ type: decimal, scale: ${scale} }`;
const CHOICE = (options, type = 'choice') => `{ type: ${type}, options: ${options} }`;

describe.each(DATABASES)('on $name', (kind) => {
  describe.skipIf(kind.skip)('a retyped field', () => {
    test.each([
      ['integer', DECIMAL(2), [7, -3], ['7.00', '-3.00']],
      [DECIMAL(2), DECIMAL(1), ['9007199254740993.10'], ['9007199254740993.1']],
      [DECIMAL(2), '{ type: money, currency: EUR, scale: 3 }', ['0.05'], ['0.050']],
      [DECIMAL(2), 'text', ['12.50'], ['12.50']],
      ['text', 'integer', ['12', '-4'], [12, -4]],
      ['text', 'date', ['2026-01-31'], ['2026-01-31']],
      ['text', 'boolean', ['true'], [true]],
      ['text', 'datetime', ['2026-01-31T09:00:00.250000Z'], ['2026-01-31T09:00:00.250Z']],
      ['duration', 'text', ['90m'], ['1h30m']],
      ['date', 'datetime', ['2026-07-01'], ['2026-06-30T22:00:00.000Z']],
      ['text', CHOICE('{ a: A, b: { was: [bee] } }'), ['a', 'bee'], ['a', 'b']],
      ['boolean', CHOICE('{ paid: { was: [true] }, due: { was: [false] } }'), [true], ['paid']],
      [CHOICE('[a, b]'), CHOICE('[a, b]', 'choices'), ['b'], [['b']]],
      [CHOICE('[a, b]', 'choices'), CHOICE('{ c: { was: [a, b] } }'), [['a', 'b']], ['c']],
    ])('%s becomes %s and keeps %j', async (from, to, given, expected) => {
      const live = await holding(
        kind,
        `x: ${from}`,
        given.map((x) => ({ x })),
      );
      await live.change(items(`x: ${to}`));
      expect(await live.column('Item', 'x')).toEqual(expected);
      expect(await latestInHistory(live, 'x')).toEqual(expected);
    });

    test.each([
      [DECIMAL(2), DECIMAL(1), ['1.25', '1.20'], ['1.3', '1.2']],
      [DECIMAL(0), DECIMAL(2), ['999999999999999999', '1'], [null, '1.00']],
      ['text', 'integer', ['00123', '5'], [123, 5]],
      ['text', 'integer', ['12 High St', null], [null, null]],
      ['text', 'boolean', ['maybe', null], [false, false]],
      ['text', 'email', ['nobody', 'a@example.com'], [null, 'a@example.com']],
      ['text', 'datetime', ['2026-01-31T09:00:00.2504Z'], ['2026-01-31T09:00:00.250Z']],
      ['datetime', 'date', ['2026-06-30T23:30:00Z'], ['2026-07-01']],
      [CHOICE('[a, b]', 'choices'), CHOICE('[a, b]'), [['b', 'a'], ['a']], ['b', 'a']],
      [CHOICE('[a, b]', 'choices'), CHOICE('[a]', 'choices'), [['b', 'a'], []], [['a'], []]],
      ['text', '{ type: ref, to: Item }', ['someone', null], [null, null]],
      ['{ type: money, currency: EUR }', '{ type: money, currency: USD }', ['1.00'], ['1.00']],
    ])('%s to %s needs consent for one of %j', async (from, to, given, expected) => {
      const live = await holding(
        kind,
        `x: ${from}`,
        given.map((x) => ({ x })),
      );
      expect(await live.refused(items(`x: ${to}`))).toEqual([
        expect.stringMatching(/^loss Item\.x: .*\b1 item /),
      ]);
      await live.lose(items(`x: ${to}`));
      expect(await live.column('Item', 'x')).toEqual(expected);
    });

    test('a reference becomes a list and back', async () => {
      const [one, many] = ['ref', 'refs'].map((type) => `x: { type: ${type}, to: Item }`);
      const live = await holding(kind, one, [{}]);
      const [first] = await live.column('Item', 'id');
      const { id } = await live.system.create('Item', { x: first });
      await live.change(items(many));
      expect(await live.column('Item', 'x')).toMatchObject([[], [{ id: first }]]);
      await live.system.update('Item', id, { x: [id, first] });
      expect(await live.refused(items(one))).toEqual([
        expect.stringContaining('1 item has a value'),
      ]);
      await live.lose(items(one));
      expect(await live.column('Item', 'x')).toMatchObject([null, { id }]);
    });
  });

  describe.skipIf(kind.skip)('an added field', () => {
    test('takes its default, unless that depends on who wrote the record or when', async () => {
      const live = await holding(kind, 'n: integer', [{ n: 1 }, { n: 5 }]);
      const before = await live.system.list('Item', { sort: 'id' });
      const plan = await live.change(
        items(`n: integer, flag: boolean, tags: ${CHOICE('[a]', 'choices')},
          double: { type: integer, compute: record.next * 2 }, next: { type: integer, default: =record.n + 1 },
          big: { type: text, default: large, when: record.n > 3 }, day: { type: date, default: =today },
          code: { type: text, required: true }`),
      );
      expect(plan).toContain('safe Item.next: 2 items get the default.');
      expect(plan).toContain('notice Item.code: 2 items do not meet this: Code is required.');
      const empty = { flag: false, tags: [], day: null, code: null };
      expect((await live.system.list('Item', { sort: 'id' })).items).toMatchObject([
        { ...before.items[0], ...empty, next: 2, double: 4, big: null },
        { ...before.items[1], ...empty, next: 6, double: 12, big: 'large', _title: 'large' },
      ]);
      expect(await live.column('Item', 'n', { where: '!record.flag', q: 'large' })).toEqual([5]);
      expect(await live.system.update('Item', before.items[0].id, { n: 2 })).toMatchObject({
        n: 2,
      });
    });

    test('takes a default from a field that a later entity gets at the same time', async () => {
      const shop = (order, customer) => `entities:
  Order: { fields: { customer: { type: ref, to: Customer }, ${order} } }
  Customer: { fields: { name: text, ${customer} } }`;
      const live = await Live.start(kind, shop('', ''));
      const { id } = await live.system.create('Customer', {});
      await live.system.create('Order', { customer: id });
      await live.change(
        shop(
          'discount: { type: integer, default: =record.customer.discount }',
          'discount: { type: integer, default: 5 }',
        ),
      );
      expect(await live.column('Order', 'discount')).toEqual([5]);
    });

    test("does not show a removed namesake's history", async () => {
      const live = await holding(kind, 'n: integer, pay: text', [{ pay: 'secret' }]);
      const [id] = await live.column('Item', 'id');
      await live.system.update('Item', id, { pay: null });
      expect(await live.change(items('n: integer'))).toEqual([
        'safe Item.pay: The field is removed; it holds no data.',
      ]);
      await live.change(items('n: integer, pay: text'));
      expect(JSON.stringify(await live.system.history('Item', id))).not.toContain('secret');
      expect(JSON.stringify(await live.app.database.rows('SELECT * FROM nf_history'))).toContain(
        'secret',
      );
    });
  });

  describe.skipIf(kind.skip)('a computed field', () => {
    const taxed = (formula, rate) =>
      items(
        `n: integer, tax: { type: decimal${formula && `, compute: "${formula}"`} }`,
        `constants: { RATE: ${rate} }`,
      );

    test('follows a constant, and the history says so', async () => {
      const live = await Live.start(kind, taxed('record.n * RATE', 0.1));
      for (const n of [0, 10]) await live.system.create('Item', { n });
      expect(await live.change(taxed('record.n * RATE', 0.2))).toEqual([
        'notice Item.tax: Computed anew, it changes in 1 item.',
      ]);
      expect(await live.column('Item', 'tax')).toEqual(['0.00', '2.00']);
      expect(await live.column('Item', 'version')).toEqual([1, 2]);
      expect(await latestInHistory(live, 'tax')).toEqual(['0.00', '2.00']);
    });

    test('moves between stored, virtual and entered', async () => {
      const live = await Live.start(kind, taxed('record.n * RATE', 2));
      const { id } = await live.system.create('Item', { n: 3 });
      for (const [formula, tax] of [
        ['Item.size() * RATE', '2.00'],
        ['record.n + RATE', '5.00'],
        ['', '5.00'],
        ['RATE + record.n', '5.00'],
        ['', '5.00'],
      ]) {
        await live.change(taxed(formula, 2));
        expect(await live.column('Item', 'tax')).toEqual([tax]);
      }
      await live.system.update('Item', id, { tax: 9 });
      expect(await live.refused(taxed('record.n + RATE', 2))).toEqual([
        'loss Item.tax: Now computed, it overwrites what was entered in 1 item.',
      ]);
      expect(await live.refused(taxed('Item.size()', 2))).toHaveLength(1);
    });

    test('says how many empty values it fills in', async () => {
      const live = await holding(kind, 'n: integer, big: boolean', [{ n: 9 }, { n: 1 }]);
      const computed = items('n: integer, big: { type: boolean, compute: record.n > 3 }');
      expect(await live.change(computed)).toEqual([
        'notice Item.big: Now computed, it gets a value in 1 item that had none.',
      ]);
      expect(await live.column('Item', 'big')).toEqual([true, false]);
    });

    test('that no longer fits its column blocks the change', async () => {
      const live = await Live.start(kind, taxed('record.n * RATE', 1));
      await live.system.create('Item', { n: 1e15 });
      expect(await live.refused(taxed('record.n * RATE', 1000), ALLOW_LOSS)).toEqual([
        expect.stringMatching(/^blocked Item: A value cannot be stored for 1 item: Tax can have/),
      ]);
    });
  });

  describe.skipIf(kind.skip)('a tightened constraint', () => {
    test('lowering max below stored text is reported, and nothing is cut', async () => {
      const long = 'x'.repeat(40);
      const live = await holding(kind, 't: text, n: integer', [{ t: long }, { t: 'short' }]);
      expect(await live.change(items('t: { type: text, max: 10 }, n: integer'))).toEqual([
        'notice Item.t: 1 item does not meet this: T must have at most 10 characters.',
      ]);
      const [id] = await live.column('Item', 'id');
      expect(await live.system.update('Item', id, { n: 1 })).toMatchObject({ t: long });
    });

    test('a rule is counted when it or its constant changes, and only then', async () => {
      const capped = (cap, label) =>
        items(
          `note: { type: text, label: ${label} }, lines: { type: lines, fields: { n: integer } }`,
          `rules: { Item: { withinCap: { check: "record.lines.all(l, l.n <= CAP)" } } }\nconstants: { CAP: ${cap} }`,
        );
      const live = await Live.start(kind, capped(60, 'A'));
      for (const n of [10, 50, 60]) await live.system.create('Item', { lines: [{ n }, { n }] });
      expect(await live.change(capped(40, 'A'))).toEqual([
        'notice Item.withinCap: 2 items would break `withinCap`.',
      ]);
      expect(await live.change(capped(40, 'B'))).toEqual([]);
      const id = (await live.column('Item', 'id')).at(-1);
      expect(await live.system.update('Item', id, { note: 'still mine' })).toMatchObject({
        version: 2,
      });
    });

    test('uniqueness waits for the duplicates to be mended', async () => {
      const live = await holding(kind, 't: text', [{ t: 'a' }, { t: 'a' }, { t: 'b' }, {}, {}]);
      const unique = items('t: { type: text, unique: true }');
      expect(await live.refused(unique, ALLOW_LOSS)).toEqual([
        'blocked Item.t: 2 items share their `t` with another, but it must be unique.',
      ]);
      await live.system.update('Item', (await live.column('Item', 'id'))[0], { t: 'c' });
      expect(await live.change(unique)).toEqual(['safe Item.t: Becomes unique.']);
      await expect(live.system.create('Item', { t: 'b' })).rejects.toMatchObject({
        code: 'DUPLICATE',
      });
    });

    test('values that come to collide block the change', async () => {
      const field = (scale) => `x: { type: decimal, scale: ${scale}, unique: true }`;
      const live = await holding(kind, field(2), [{ x: '1.01' }, { x: '1.02' }]);
      expect(await live.refused(items(field(1)), ALLOW_LOSS)).toContain(
        'blocked Item.x: 2 items share their `x` with another, but it must be unique.',
      );
    });
  });
});
