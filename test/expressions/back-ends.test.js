import { expect, test } from 'vitest';
import { checkExpression } from '../../src/core/expression/check.ts';
import { evaluate } from '../../src/core/expression/evaluate.ts';
import { DATE, DATETIME, recordType } from '../../src/core/expression/types.ts';
import { asList, identity } from '../../src/core/values/value.ts';
import { contextOf, entityNamed } from '../../src/engine/context.ts';
import { Query, worldOf } from '../../src/engine/query.ts';
import { resolve } from '../../src/engine/resolve.ts';
import { inWrite } from '../../src/engine/write/write.ts';
import { loadRow } from '../../src/store/rows.ts';
import { rowsOf } from '../../src/store/sql/members.ts';
import { Selection } from '../../src/store/sql/selection.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { randomness } from '../support/random.js';
import { expression, SPECIFICATION, TYPES, thing } from './generate.js';

const EXPRESSIONS = Number(process.env.EXPRESSIONS ?? 500);

/** All the data in memory, for the evaluator. */
function worldWith(app, rows) {
  const ids = [...rows.keys()];
  return {
    ...worldOf(app),
    records: () => ids,
    field(_, record, name) {
      const row = rows.get(identity(record));
      if (name === 'children') return ids.filter((id) => rows.get(id).parent === row.id);
      if (name === 'fans') return ids.filter((id) => asList(rows.get(id).friends).includes(row.id));
      if (name !== 'inherited') return row[name];
      const rate = rows.get(row.parent)?.rate;
      return rate ? rate.plus(rate).plus(rate).round(3) : null;
    },
  };
}

onEachDatabase((database) => {
  test('gives the answers of the evaluator to generated expressions', {
    timeout: 600_000,
  }, async () => {
    const random = randomness(1);
    const { app, system } = await startApp(SPECIFICATION, database, {
      now: '2026-03-27T16:00:00Z',
    });
    const rows = new Map();
    for (let count = 0; count < 9; count++) {
      const { id } = await system.create('Thing', thing(random, [...rows.keys()]));
      rows.set(id, null);
    }
    // Circles, of one record and of several.
    const ids = [...rows.keys()];
    for (const [from, to] of [
      [0, 0],
      [1, 5],
      [5, 8],
      [8, 1],
      [7, 5],
    ])
      await system.update('Thing', ids[from], { parent: ids[to], friends: [ids[to], ids[3]] });
    for (const id of ids)
      rows.set(id, await loadRow(app.database, app.model, entityNamed(app, 'Thing'), id));
    const [context, world, type] = [
      contextOf(app, 'system'),
      worldWith(app, rows),
      recordType('Thing'),
    ];
    const environment = { ...app.model, variables: { record: type, now: DATETIME, today: DATE } };
    const plain = (values) => JSON.stringify(values.map(identity));
    const cases = [];
    let varied = 0;

    for (let count = 0; count < EXPRESSIONS; count++) {
      const source = expression(random, random.pick(TYPES), 1 + random.below(3));
      const { expression: checked, problems } = checkExpression(source, environment);
      expect(checked, `${source} ${problems[0]?.message}`).toBeDefined();
      const { now, today } = context;
      const expected = [...rows.values()].map((record) =>
        evaluate(checked.root, { record, now, today }, world),
      );
      if (new Set(expected.map((value) => plain([value]))).size > 1) varied++;
      const explain = (error) => expect.fail(`${source}\n${error.stack}`);

      const query = new Query(context);
      const { from, item } = rowsOf(query.compiler, type);
      const selection = new Selection(query.compiler);
      const get = selection.value(query.compiler.term(checked.root, { record: item }));
      const selected = await query
        .run(context, `SELECT ${selection.sql} FROM ${from} ORDER BY ${item.alias}.id`)
        .catch(explain);
      expect(plain(selected.map(get)), source).toBe(plain(expected));

      const index = random.below(rows.size);
      const resolved = await resolve(context, checked, {
        record: [...rows.values()][index],
      }).catch(explain);
      expect(plain([resolved]), `on a record in memory: ${source}`).toBe(plain([expected[index]]));

      cases.push({ source, checked, expected });

      if (checked.root.type.kind !== 'boolean') continue;
      const where = query.compiler.scanning().condition(checked.root, { record: item });
      const found = await query
        .run(context, `SELECT ${item.alias}.id FROM ${from} WHERE ${where} ORDER BY 1`)
        .catch(explain);
      expect(found.flat(), `as a filter: ${source}`).toEqual(
        [...rows.keys()].filter((_, at) => expected[at] === true),
      );
    }
    // Answers that are the same for every record would prove little.
    expect(varied).toBeGreaterThan(EXPRESSIONS / 2);

    // A write fetches records and keeps the statements of its searches, so each must serve several records.
    await inWrite(app, 'system', async (writing) => {
      for (const { source, checked, expected } of cases) {
        for (const index of random.times(3, () => random.below(rows.size))) {
          const record = rows.get(ids[index]);
          const resolved = await resolve({ ...writing, budget: undefined }, checked, { record });
          expect(plain([resolved]), `in a write: ${source}`).toBe(plain([expected[index]]));
        }
      }
    });
  });
});

onEachDatabase((database) => {
  test('refuses to build what is too large, but not for a record that the asker cannot read', async () => {
    const site = await startApp(
      `
entities:
  Note: { fields: { text: longtext, at: datetime, open: boolean, others: { type: refs, to: Note } } }
roles:
  reader: { grants: [{ entity: Note, can: [read], where: record.open }] }
`,
      database,
    );
    const reader = await site.person('Rita', ['reader']);
    const at = '2026-01-01T00:00:00Z';
    const { id } = await site.system.create('Note', { text: ','.repeat(40_000), at });
    await site.system.create('Note', { text: 'a', open: true, others: [id] });
    const filters = [
      "record.text.replace(',', record.text) == ''",
      "pad('', record.text.size() * 1000, 'x') == ''",
      "'b' in record.text.split(',')",
      "'b' in record.others.map(n, n.text.split(',')).flatten()",
      "now in steps(record.at, record.at + duration('1d'), duration('1s'))",
      "record.text.substring(0, 30000).split(',').exists(p, p.lower().upper().trim() == 'b')",
    ];
    for (const where of filters) expect((await reader.list('Note', { where })).items).toEqual([]);
    await site.system.update('Note', id, { open: true });
    for (const where of filters)
      await expect(reader.list('Note', { where }), where).rejects.toMatchObject({
        code: 'TOO_LARGE',
      });
  });
});
