import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { entityNamed } from '../../src/engine/context.ts';
import { readTotals } from '../../src/engine/read/totals.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { randomness } from '../support/random.js';

const SPECIFICATION = `
purpose: { timezone: Asia/Tokyo }
entities:
  Shelf:
    fields: { name: text }
  Book:
    fields:
      name: text
      price: { type: money, currency: EUR }
      size: { type: choice, options: [small, medium, large] }
      due: datetime
      lent: boolean
      takes: duration
      shelf: { type: ref, to: Shelf }
      double: { type: money, currency: EUR, compute: "record.shelf == null || record.shelf.name != '-' ? record.price * 2 : null" }
      notes: { type: lines, fields: { text: text } }
roles:
  reader:
    grants: [{ entity: Book, can: [read] }, { entity: Shelf, can: [read] }]
constants: { MAX_PAGE_SIZE: 30 }
`;

const NAMES = ['Zebra', 'école', 'Eagle', 'Straße 12', 'apple', 'Øre', '東京の本'];

onEachDatabase((database) => {
  let site;
  let reader;
  let books;
  beforeAll(async () => {
    const { orNull, pick } = randomness(2);
    site = await startApp(SPECIFICATION, database, { shared: true });
    reader = await site.person('Rae', ['reader']);
    const shelves = [
      await site.system.create('Shelf', { name: 'Upper' }),
      await site.system.create('Shelf', { name: 'lower' }),
    ];
    books = [];
    for (let count = 0; count < 40; count++) {
      const values = {
        name: NAMES[count] ?? orNull(NAMES),
        price: orNull(['-1.50', '2', '10', '4000000000000000.01']),
        size: orNull(['small', 'medium', 'large']),
        due: orNull(['2026-01-31T14:59:59.999Z', '2026-01-31T15:00:00Z', '2026-02-20T00:00:00Z']),
        lent: pick([true, false]),
        takes: orNull(['1h', '2d']),
        shelf: orNull(shelves),
        notes: count === 3 ? [{ text: 'water-damaged' }] : [],
      };
      books.push(await site.system.create('Book', values));
    }
  });
  afterAll(() => site.close());

  async function paged(request, limit) {
    const items = [];
    for (let after; after !== null; ) {
      const page = await reader.list('Book', { ...request, limit, after });
      items.push(...page.items);
      after = page.next;
    }
    return items;
  }
  const order = async (sort, show) => [...new Set((await paged({ sort }, 30)).map(show))];
  const totals = async (request) =>
    (await readTotals(reader.context(), entityNamed(site.app, 'Book'), request)).groups;

  test('sorts ignore case and accents, and put nulls last both ways', async () => {
    expect(await order('name', (book) => book.name)).toEqual([
      'apple',
      'Eagle',
      'école',
      'Øre',
      'Straße 12',
      'Zebra',
      '東京の本',
      null,
    ]);
    expect(await order('-price', (book) => book.price)).toEqual([
      '4000000000000000.01',
      '10.00',
      '2.00',
      '-1.50',
      null,
    ]);
    expect(await order('size', (book) => book.size)).toEqual(['small', 'medium', 'large', null]);
    expect(await order('shelf', (book) => book.shelf?.title)).toEqual([
      'lower',
      'Upper',
      undefined,
    ]);
  });

  test.for(['', '-createdAt', 'name,-price', '-size,due', 'lent,-takes', '-shelf,double'])(
    'small pages by "%s" miss and repeat nothing',
    async (sort) => {
      const ids = (await paged({ sort }, 3)).map(({ id }) => id);
      expect(ids).toEqual((await paged({ sort }, 30)).map(({ id }) => id));
      expect(ids.toSorted()).toEqual(books.map(({ id }) => id));
    },
  );

  test('a page costs the same queries whatever its length', async () => {
    async function queriesFor(limit) {
      const spies = ['cells', 'firstRows'].map((read) => vi.spyOn(site.app.database, read));
      await reader.list('Book', { limit, where: 'record.shelf != null' });
      const { length } = spies.flatMap((spy) => spy.mock.calls);
      for (const spy of spies) spy.mockRestore();
      return length;
    }
    // Who is asking, the specification's revision, the page, and the shelves' titles.
    expect([await queriesFor(1), await queriesFor(30)]).toEqual([4, 4]);
  });

  test('a page holds at most MAX_PAGE_SIZE', async () => {
    expect((await reader.list('Book', { limit: 1000 })).items).toHaveLength(30);
  });

  test.for([
    ['ECOLE', (book) => book.name === 'école'],
    ['12 strass', (book) => book.name === 'Straße 12'],
    ['ore', (book) => book.name === 'Øre'],
    ['京', (book) => book.name === '東京の本'],
    ['damaged', (book) => book.notes.length > 0],
    ['upper larg', (book) => book.shelf?.title === 'Upper' && book.size === 'large'],
    ['"zebra*" \'', (book) => book.name === 'Zebra'],
  ])('searching %s', async ([q, matches]) => {
    expect(books.some(matches)).toBe(true);
    expect((await paged({ q }, 30)).map(({ id }) => id)).toEqual(
      books.filter(matches).map(({ id }) => id),
    );
  });

  test('search follows a change and a deletion, and % matches nothing', async () => {
    const { id } = await site.system.create('Book', { name: 'first' });
    await site.system.update('Book', id, { name: 'second' });
    const found = async (q) => (await reader.list('Book', { q })).items.length;
    expect([await found('first'), await found('second'), await found('%')]).toEqual([0, 1, 0]);
    await site.system.delete('Book', id);
    expect(await found('second')).toBe(0);
  });

  test.for([
    { by: 'size' },
    { by: 'shelf' },
    { by: 'lent' },
    { by: 'price' },
    { by: 'name' },
    { by: 'due', per: 'month' },
    { by: 'due', per: 'week' },
  ])('each group of totals by $by opens the records behind it', async (request) => {
    const groups = await totals({ ...request, measure: 'count,sum(price)' });
    expect(groups.reduce((sum, { values }) => sum + values[0], 0)).toBe(40);
    for (const { where, values } of groups) {
      const behind = await paged({ where }, 30);
      const cents = behind.reduce(
        (sum, { price }) => sum + BigInt(price?.replace('.', '') ?? 0),
        0n,
      );
      expect([values[0], BigInt(values[1].replace('.', ''))]).toEqual([behind.length, cents]);
    }
  });

  test.for(['week', 'month'])(
    "a %s's measures are those of its records taken together",
    async (per) => {
      const measure = 'count,sum(price),avg(price),min(price),max(due),avg(takes)';
      const [periods, days] = [
        await totals({ by: 'due', per, measure }),
        await totals({ by: 'due', measure }),
      ];
      expect(days.length).toBeGreaterThan(periods.length);
      for (const { where, values } of periods)
        expect(values, where).toEqual((await totals({ measure, where }))[0].values);
    },
  );

  test("totals use the application's zone, and skip nulls", async () => {
    expect((await totals({ by: 'due', per: 'month' })).map(({ key }) => key)).toEqual([
      '2026-01-01',
      '2026-02-01',
      null,
    ]);
    const measure = 'avg(price),min(price),min(due),avg(takes)';
    expect(
      (
        await totals({
          measure,
          where:
            "record.price in [2, null] && record.takes == '1h' || record.price == null && record.takes == null",
        })
      )[0].values,
    ).toEqual(['2.00', '2.00', '2026-01-31T14:59:59.999Z', '1h']);
    expect(
      (await totals({ measure: 'count,sum(price),avg(price),max(price)', where: 'false' }))[0]
        .values,
    ).toEqual([0, '0.00', null, null]);
  });
});
