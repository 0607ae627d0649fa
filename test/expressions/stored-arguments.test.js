import { afterAll, beforeAll, expect, test } from 'vitest';
import { checkExpression } from '../../src/core/expression/check.ts';
import { evaluate } from '../../src/core/expression/evaluate.ts';
import { recordType } from '../../src/core/expression/types.ts';
import { identity } from '../../src/core/values/value.ts';
import { contextOf, entityNamed } from '../../src/engine/context.ts';
import { Query, worldOf } from '../../src/engine/query.ts';
import { loadRow } from '../../src/store/rows.ts';
import { rowsOf } from '../../src/store/sql/members.ts';
import { Selection } from '../../src/store/sql/selection.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

// The arguments are fields of a stored record, so that the compiler cannot fold a call away and
// each database has to work it out itself.

const SPECIFICATION = `
purpose: { timezone: Europe/Dublin }
entities:
  Thing:
    fields:
      s: text
      t: text
      n: decimal
      m: integer
      day: date
      clock: time
      at: datetime
      span: duration
      parent: { type: ref, to: Thing }
      friends: { type: refs, to: Thing }
      children: { type: related, from: Thing.parent }
`;

const AT = '2026-03-29T00:30:00Z';

const CASES = [
  ["replace(.s, .t, '$&')", { s: 'a.b.c', t: '.' }, 'a$&b$&c'],
  ["replace(.s, .t, '')", { s: 'aaaA', t: 'aa' }, 'aA'],
  ["replace(.s, '', '-')", { s: 'ab' }, 'ab'],
  ["replace(.s, .t, '-')", { s: 'ab' }, null],
  ['substring(.s, 1, .m)', { s: '😀a😀b', m: 3 }, 'a😀'],
  ['substring(.s, .m, 99)', { s: 'abc', m: -2 }, 'abc'],
  ['substring(.s, .m, 1)', { s: 'abc', m: 2 }, ''],
  ['substring(.s, .m)', { s: '😀bc', m: 1 }, 'bc'],
  ['split(.s, .t)', { s: ',a,,b,', t: ',' }, ['', 'a', '', 'b', '']],
  ['split(.s, .t)', { s: 'a.*b', t: '.*' }, ['a', 'b']],
  ["split(.s, '')", { s: '😀a' }, ['😀', 'a']],
  ["split(.s, ',').size()", {}, '0'],
  ["pad(.m, 5, '0')", { m: 42 }, '00042'],
  ['pad(.s, 4, .t)', { s: '😀', t: 'xy' }, 'xyx😀'],
  ["pad(.s, .m, '0')", { s: 'long', m: 2 }, 'long'],
  ['slug(.s)', { s: ' Größe & Éclat: 2 中文! ' }, 'grosse-eclat-2-中文'],
  ['slug(.s)', { s: 'हिन्दी ❤️ 한글_ЖУК' }, 'हिन्दी-한글-жук'],
  ['slug(.s)', { s: '?!' }, ''],
  ['[abs(.n), floor(.n), ceil(.n)]', { n: '-1.5' }, ['1.5', '-2', '-1']],
  ['[abs(.n), floor(.n), ceil(.n)]', { n: '1.01' }, ['1.01', '1', '2']],
  ['[floor(.m), ceil(.m), ceil(.n)]', { m: 2 }, ['2', '2', null]],
  ['string(abs(-.span))', { span: '90m' }, '1h30m'],
  ["split(.s, ',').distinct()", { s: 'b,a,B,b,a' }, ['b', 'a', 'B']],
  ['[.n, 1, .m].distinct()', { n: '2.00', m: 2 }, ['2', '1']],
  ["split(.s, ';').map(p, split(p, ',')).flatten()", { s: 'c,a;b' }, ['c', 'a', 'b']],
  ['[[.m], [], [2, .m]].flatten()', { m: 7 }, ['7', '2', '7']],
  [
    "steps(.at, .at + duration('1h'), .span)",
    { at: AT, span: '30m' },
    ['2026-03-29T00:30:00.000Z', '2026-03-29T01:00:00.000Z'],
  ],
  ["steps(.at, .at + duration('61m'), .span).size()", { at: AT, span: '30m' }, '3'],
  ['steps(.at, .at, .span)', { at: AT, span: '30m' }, []],
  ["steps(.at, .at + duration('1h'), .span)", { at: AT, span: '0s' }, []],
  ['datetime(.day, .clock)', { day: '2026-07-01', clock: '09:30' }, '2026-07-01T08:30:00.000Z'],
  // The clocks skip this reading, and repeat the next.
  ['datetime(.day, .clock)', { day: '2026-03-29', clock: '01:30' }, '2026-03-29T01:30:00.000Z'],
  ['datetime(.day, .clock)', { day: '2026-10-25', clock: '01:30' }, '2026-10-25T01:30:00.000Z'],
  [".clock < '10:00'", { clock: '09:30' }, 'true'],
];

/** d leads into the circle of a, b and c, and e is its own parent. */
const PARENTS = { a: 'c', b: 'a', c: 'b', d: 'c', e: 'e' };

const CLOSURES = [
  ['d', 'parent', 'dcba'],
  ['a', 'parent', 'acb'],
  ['e', 'parent', 'e'],
  ['b', 'children', 'bacd'],
  ['d', 'children', 'd'],
  ['e', 'friends', 'ead'],
];

const written = (value) =>
  Array.isArray(value) ? value.map(written) : value === null ? null : String(identity(value));

onEachDatabase((database) => {
  let site;
  const ids = {};
  beforeAll(async () => {
    site = await startApp(SPECIFICATION, database, { shared: true });
    for (const s in PARENTS) ids[s] = (await site.system.create('Thing', { s })).id;
    const friends = { e: [ids.d], d: [ids.a, ids.e] };
    for (const s in PARENTS)
      await site.system.update('Thing', ids[s], { parent: ids[PARENTS[s]], friends: friends[s] });
  });
  afterAll(() => site.close());

  /** What the evaluator and the database make of it. A leading dot stands for `record.`. */
  async function answers(short, id) {
    const { app } = site;
    const type = recordType('Thing');
    const source = short.replace(/(?<![\w)\]])\.(?=[a-z])/g, 'record.');
    const { expression, problems } = checkExpression(source, {
      ...app.model,
      variables: { record: type },
    });
    expect(problems).toEqual([]);
    const rows = new Map();
    for (const each of [...Object.values(ids), id])
      rows.set(each, await loadRow(app.database, app.model, entityNamed(app, 'Thing'), each));
    const field = (_, record, name) =>
      name === 'children'
        ? [...rows.keys()].filter((child) => rows.get(child).parent === identity(record))
        : rows.get(identity(record))[name];
    const evaluated = evaluate(
      expression.root,
      { record: rows.get(id) },
      { ...worldOf(app), field },
    );

    const context = contextOf(app, 'system');
    const query = new Query(context);
    const [{ from, item }, selection] = [
      rowsOf(query.compiler, type),
      new Selection(query.compiler),
    ];
    const get = selection.value(query.compiler.term(expression.root, { record: item }));
    const [cells] = await query.run(
      context,
      `SELECT ${selection.sql} FROM ${from} WHERE ${item.alias}.id = '${id}'`,
    );
    return [evaluated, get(cells)].map(written);
  }

  test.each(CASES)('%s with %j is %j', async (source, values, expected) => {
    const { id } = await site.system.create('Thing', values);
    expect(await answers(source, id)).toEqual([expected, expected]);
  });

  test.each(CLOSURES)('the closure of %s over %s is %s', async (start, name, expected) => {
    const source = `record.closure(g, g.${name}).map(g, g.s).join('')`;
    expect(await answers(source, ids[start])).toEqual([expected, expected]);
  });
});
