import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fieldTypesWhere } from '../../src/core/fields/traits.ts';
import { getNamed } from '../../src/core/model/model.ts';
import { entityNamed } from '../../src/engine/context.ts';
import { storeUpload } from '../../src/engine/files/storage.ts';
import { readTotals } from '../../src/engine/read/totals.ts';
import { filterCondition, operatorsFor } from '../../src/web/list/filters.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { exported, imports, tryImport } from '../transfer/support.js';

/**
 * Each type has an entity with one field `x`, and three records: a, b and c.
 *
 * - `keys`: what the field needs besides its type.
 * - `values`: those of a, b and c, ascending. Where a type allows it, their text sorts otherwise.
 * - `sorts`: false if sorting is refused.
 * - `filter`: an operator and a value as the browser's filters have them, and the records found.
 * - `totals`: the measures that can be taken. Any other is refused.
 * - `exported`: the cells of a CSV export; null if the field is left out.
 * - `typed`: the same values as a person might write them; null if they cannot be imported.
 */
const ROWS = {
  text: {
    values: ['apple', 'Éclair', 'Zoo'],
    filter: ['contains', 'ZO', 'c'],
    exported: ['apple', 'Éclair', 'Zoo'],
    typed: [' apple', 'Éclair', 'Zoo '],
  },
  longtext: {
    values: ['a\nb', 'B', 'c, d'],
    filter: ['is', 'B', 'b'],
    exported: ['a\nb', 'B', 'c, d'],
    typed: ['a\nb', 'B', 'c, d'],
  },
  email: {
    values: ['al@x.org', 'Bo@x.org', 'cy@x.org'],
    filter: ['not', 'al@x.org', 'bc'],
    exported: ['al@x.org', 'Bo@x.org', 'cy@x.org'],
    typed: ['al@x.org', 'Bo@x.org', ' cy@x.org'],
  },
  url: {
    values: ['https://a.org', 'https://B.org', 'https://c.org'],
    filter: ['contains', '//b', 'b'],
    exported: ['https://a.org', 'https://B.org', 'https://c.org'],
    typed: ['https://a.org', 'https://B.org', 'https://c.org'],
  },
  integer: {
    values: [9, 10, 1001],
    filter: ['atLeast', '10', 'bc'],
    totals: { sum: 1020, avg: '340.00', min: 9, max: 1001 },
    exported: ['9', '10', '1001'],
    typed: ['9', '10', '1,001'],
  },
  decimal: {
    values: ['9.50', '10.00', '100.50'],
    filter: ['below', '10', 'a'],
    totals: { sum: '120.00', avg: '40.00', min: '9.50', max: '100.50' },
    exported: ['9.50', '10.00', '100.50'],
    typed: ['9.5', '1E+1', '100.50'],
  },
  money: {
    keys: 'currency: EUR',
    values: ['-9.00', '20.00', '100.00'],
    filter: ['above', '20', 'c'],
    totals: { sum: '111.00', avg: '37.00', min: '-9.00', max: '100.00' },
    exported: ['-9.00', '20.00', '100.00'],
    typed: ['(9.00)', '€20', '100 EUR'],
  },
  currency: {
    values: ['CHF', 'EUR', 'USD'],
    filter: ['is', 'EUR', 'b'],
    exported: ['CHF', 'EUR', 'USD'],
    typed: ['CHF', 'eur', 'USD'],
  },
  percent: {
    values: ['0.0950', '0.1500', '10.0000'],
    filter: ['atLeast', '0.15', 'bc'],
    totals: { sum: '10.2450', avg: '3.4150', min: '0.0950', max: '10.0000' },
    exported: ['9.5%', '15%', '1000%'],
    typed: ['0.095', '15 %', '1,000%'],
  },
  boolean: {
    values: [false, true, true],
    filter: ['is', 'false', 'a'],
    exported: ['false', 'true', 'true'],
    typed: ['no', 'ja', 'x'],
  },
  date: {
    values: ['2025-12-31', '2026-01-02', '2026-10-01'],
    filter: ['from', '2026-01-02', 'bc'],
    totals: { min: '2025-12-31', max: '2026-10-01' },
    exported: ['2025-12-31', '2026-01-02', '2026-10-01'],
    typed: ['31/12/2025', '2/1/2026', '2026-10-01'],
  },
  datetime: {
    values: ['2026-01-01T08:00:00.000Z', '2026-01-01T23:30:00.000Z', '2026-07-01T08:00:00.000Z'],
    filter: ['on', '2026-01-02', 'b'],
    totals: { min: '2026-01-01T08:00:00.000Z', max: '2026-07-01T08:00:00.000Z' },
    exported: ['2026-01-01T08:00:00.000Z', '2026-01-01T23:30:00.000Z', '2026-07-01T08:00:00.000Z'],
    typed: ['2026-01-01 09:00', '2026-01-02 00:30', '2026-07-01T08:00:00Z'],
  },
  time: {
    values: ['00:05', '09:30', '21:00'],
    filter: ['earliest', '09:30', 'bc'],
    totals: { min: '00:05', max: '21:00' },
    exported: ['00:05', '09:30', '21:00'],
    typed: ['12:05 a.m.', '9:30:00', '21 Uhr'],
  },
  duration: {
    values: ['9m', '2h', '1d'],
    filter: ['atMost', '2h', 'ab'],
    totals: { sum: '1d2h9m', avg: '8h43m', min: '9m', max: '1d' },
    exported: ['9m', '2h', '1d'],
    typed: ['9 min', '2:00', '1 day'],
  },
  choice: {
    keys: 'options: [low, medium, high]',
    values: ['low', 'medium', 'high'],
    filter: ['is', 'high', 'c'],
    exported: ['low', 'medium', 'high'],
    typed: ['Low', 'MEDIUM', 'high'],
  },
  choices: {
    keys: 'options: [red, blue]',
    values: [[], ['red'], ['red', 'blue']],
    sorts: false,
    filter: ['is', 'red', 'bc'],
    exported: ['', 'red', 'red; blue'],
    typed: ['', 'Red', 'red, Blue'],
  },
  ref: {
    keys: 'to: Tag',
    values: ({ tags }) => [tags.Ash, tags.Birch, tags.Cedar],
    filter: ['is', ({ tags }) => tags.Birch, 'b'],
    exported: ['Ash', 'Birch', 'Cedar'],
    typed: ['Ash', 'Birch', 'Cedar'],
  },
  refs: {
    keys: 'to: Tag',
    values: ({ tags }) => [[], [tags.Ash], [tags.Cedar, tags.Ash]],
    sorts: false,
    filter: ['is', ({ tags }) => tags.Cedar, 'c'],
    exported: ['', 'Ash', 'Cedar; Ash'],
    typed: ['', 'Ash', 'Cedar;Ash'],
  },
  file: {
    values: async ({ upload }) => [null, await upload('b.txt'), await upload('c.txt')],
    sorts: false,
    filter: ['empty', '', 'a'],
    exported: ['', 'b.txt', 'c.txt'],
    typed: null,
  },
  files: {
    values: async ({ upload }) => [[], [], [await upload('c.txt'), await upload('d.txt')]],
    sorts: false,
    filter: ['filled', '', 'c'],
    exported: ['', '', 'c.txt; d.txt'],
    typed: null,
  },
  lines: {
    keys: 'fields: { count: integer }',
    header: 'x.count',
    values: [[], [{ count: 9 }], [{ count: 10 }]],
    sorts: false,
    filter: ['filled', '', 'bc'],
    exported: ['', '9', '10'],
    typed: ['', '9', '10'],
  },
  related: {
    keys: 'from: Child.parent',
    values: [undefined, undefined, undefined],
    prepare: ({ clerk }, [, b]) => clerk.create('Child', { parent: b.id }),
    sorts: false,
    filter: ['filled', '', 'b'],
    exported: null,
    typed: null,
  },
};

const entityOf = (type) => `Of${type}`;
const ENTITIES = Object.entries(ROWS).map(
  ([type, { keys = '' }]) =>
    `  ${entityOf(type)}: { fields: { name: text, x: { type: ${type}, ${keys} } } }`,
);
const GRANTS = ['Tag', 'Child', ...Object.keys(ROWS).map(entityOf)].map(
  (entity) => `      - { entity: ${entity}, can: [read, create, import, export] }`,
);
const SPECIFICATION = `
purpose: { locale: en-GB, timezone: Europe/Berlin }
entities:
  Tag: { fields: { name: { type: text, unique: true } } }
  Child: { fields: { parent: { type: ref, to: ${entityOf('related')} } } }
${ENTITIES.join('\n')}
roles:
  clerk:
    grants:
${GRANTS.join('\n')}
`;

/** Imported lines get ids of their own. */
const withoutIds = (value) =>
  JSON.stringify(value, (key, held) => (key === 'id' ? undefined : held));

test('every field type has a row', () => {
  expect(Object.keys(ROWS)).toEqual(fieldTypesWhere());
});

onEachDatabase((database) => {
  let site;
  let clerk;
  const tags = {};
  beforeAll(async () => {
    site = await startApp(SPECIFICATION, database, { shared: true });
    clerk = await site.person('Clerk', ['clerk']);
    for (const name of ['Cedar', 'Ash', 'Birch'])
      tags[name] = (await clerk.create('Tag', { name })).id;
  });
  afterAll(() => site.close());

  describe.for(Object.keys(ROWS))('%s', (type) => {
    const row = ROWS[type];
    const { header = 'x', totals = {}, sorts = true } = row;
    const name = entityOf(type);
    const entity = () => entityNamed(site.app, name);
    const field = () => getNamed(entity().fields, 'x');
    const records = [];

    async function upload(fileName) {
      const file = { entity: entity(), field: 'x', name: fileName, content: [Buffer.from('Hi')] };
      return (await storeUpload(clerk.context(), file)).id;
    }
    const given = (value) => (typeof value === 'function' ? value({ tags, upload }) : value);
    const list = async (request) => (await clerk.list(name, request)).items;
    const namesIn = async (request) => (await list(request)).map((item) => item.name).join('');

    async function expectImported(content, skipped = {}) {
      const known = (await list()).map(({ id }) => id);
      // An export with lines has the ids of its records, which only adopting would take.
      await imports(clerk, name, content, { choices: { columns: skipped } });
      const added = (await list({ sort: 'name' })).filter(({ id }) => !known.includes(id));
      expect(withoutIds(added.map(({ x }) => x))).toBe(withoutIds(records.map(({ x }) => x)));
      for (const { id } of added) await site.system.delete(name, id);
    }

    beforeAll(async () => {
      const values = await given(row.values);
      for (const at of [1, 2, 0])
        records[at] = await clerk.create(name, { name: 'abc'[at], x: values[at] });
      await row.prepare?.({ clerk }, records);
    });

    test(sorts ? 'sorts' : 'refuses to sort', async () => {
      if (!sorts) return expect(list({ sort: 'x' })).rejects.toMatchObject({ code: 'BAD_REQUEST' });
      expect(await namesIn({ sort: 'x,name' })).toBe('abc');
      expect(await namesIn({ sort: '-x,-name' })).toBe('cba');
    });

    test('filters', async () => {
      const [operator, value, found] = row.filter;
      expect(operatorsFor(field())).toContain(operator);
      const where = filterCondition({ operator, values: [given(value)] }, field());
      expect(await namesIn({ where, sort: 'name' })).toBe(found);
    });

    test('totals', async () => {
      const taken = {};
      for (const of of ['sum', 'avg', 'min', 'max']) {
        await readTotals(clerk.context(), entity(), { measure: `${of}(x)` }).then(
          ({ groups }) => Object.assign(taken, { [of]: groups[0].values[0] }),
          (error) => expect(error.code).toBe('BAD_REQUEST'),
        );
      }
      expect(taken).toEqual(totals);
    });

    test('exports', async () => {
      const rows = parse(await exported(clerk, name, 'csv', { sort: 'name' }), { columns: true });
      expect(rows.map((cells) => cells[header])).toEqual(row.exported ?? Array(3).fill(undefined));
    });

    test(
      row.typed ? 'imports what people write, and its own exports' : 'is not imported',
      async () => {
        if (!row.typed) {
          await tryImport(clerk, name, 'name,x\nnew,b.txt\n');
          const where = filterCondition({ operator: 'filled', values: [] }, field());
          return expect(await namesIn({ where })).not.toContain('new');
        }
        const lines = row.typed.map((cell, at) => `${'abc'[at]},"${cell}"\n`);
        await expectImported(`name,${header}\n${lines.join('')}`);
        for (const format of ['csv', 'xlsx'])
          await expectImported(
            await exported(clerk, name, format, { fields: ['name', 'x'] }),
            row.header && { id: null },
          );
      },
    );
  });
});
