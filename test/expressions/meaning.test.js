import { describe, expect, test } from 'vitest';
import { checkExpression } from '../../src/core/expression/check.ts';
import { evaluate } from '../../src/core/expression/evaluate.ts';
import { DATE, DATETIME, recordType } from '../../src/core/expression/types.ts';
import { patternFault } from '../../src/core/values/pattern.ts';
import { modelOf } from '../support/app.js';

const model = modelOf(`
purpose: { timezone: Europe/Dublin, holidays: [2026-03-17] }
entities:
  Thing:
    fields:
      empty: integer
      name: text
      euros: { type: money, currency: EUR }
      dollars: { type: money, currency: USD }
      kind: { type: choice, options: [red, blue] }
      parent: { type: ref, to: Thing }
      children: { type: related, from: Thing.parent }
constants:
  CAP: { type: money, value: 60.00 }
  OPENS: { type: time, value: 09:30 }
  CODE: 09:30
`);
const variables = { record: recordType('Thing'), now: DATETIME, today: DATE };
const check = (source, more) => checkExpression(source, { ...model, variables, ...more });

function answer(source, calendar = model.purpose) {
  const { expression, problems } = check(source);
  expect(problems).toEqual([]);
  const record = { id: 'a', empty: null, name: null, parent: null };
  const value = evaluate(
    expression.root,
    { record, now: '2026-03-27T16:00:00.000Z', today: '2026-03-27' },
    { calendar },
  );
  return String(value);
}

const time = (text) => `coalesce(record.parent.createdAt, '${text}')`;

describe('an expression means', () => {
  test.for([
    ['0.1 + 0.2', '0.3'],
    ['round(784.50 * 0.15, 2)', '117.68'],
    ['round(-784.50 * 0.15, 2)', '-117.68'],
    ['9007199254740993.01 + 0', '9007199254740993.01'],
    ['2 / 3', '0.666666666667'],
    ['-7 % 3', '-1'],
    ['1 / 0', 'null'],
    ['string(CAP * 2)', '120.00'],
    ['record.empty + 1', 'null'],
    ['record.empty == record.empty', 'false'],
    ['record.empty != record.empty', 'true'],
    ['same(record.empty, record.parent.empty)', 'true'],
    ['record.empty < 1 || record.empty >= 1', 'false'],
    ['!record.name.contains("a")', 'true'],
    ['record.empty in [1, record.empty]', 'false'],
    ['[record.empty].sum()', '0'],
    ['[record.empty].max()', 'null'],
    ['[2, record.empty, 1].sortBy(n, n).map(n, string(coalesce(n, 9))).join("")', '129'],
    ['record.parent.children.size()', '0'],
    ['"😀".size()', '1'],
    ['"😀" > "\\uff5e"', 'true'],
    ['"e\\u0301" == "é"', 'true'],
    [`"${'a'.repeat(60)}!".matches("^(a+)+$")`, 'false'],
    ["addMonths(date('2024-01-31'), 1)", '2024-02-29'],
    ['date(2026, 2, 30)', 'null'],
    ['weekday(today)', '5'],
    ["'a.b.c'.replace('.', '$&')", 'a$&b$&c'],
    ["'ab'.replace('', '-')", 'ab'],
    ["'😀abc'.substring(1, 3)", 'ab'],
    ["'abc'.substring(-2, 2) + 'abc'.substring(2, 99) + 'abc'.substring(2, 1)", 'abc'],
    ["'a,,b,'.split(',').size()", '4'],
    ["'😀a'.split('').join('|')", '😀|a'],
    ["pad(42, 5, '0') + pad('😀', 4, 'xy') + pad('long', 2, '0')", '00042xyx😀long'],
    ["slug(' Größe & Éclat: 2 中文! ')", 'grosse-eclat-2-中文'],
    ["slug('हिन्दी ❤️ 한글')", 'हिन्दी-한글'],
    ['[floor(-1.5), ceil(-1.5), floor(1.5), ceil(1.01), ceil(2), abs(-3)]', '-2,-1,1,2,2,3'],
    ['[2, 1.0, 2.00, record.empty, 1, record.empty].distinct()', '2,1,'],
    ['[1, 2].map(n, [n, n * 10]).flatten()', '1,10,2,20'],
    ['[[1], [], [2, 3]].flatten()', '1,2,3'],
    ['record.parent.closure(t, t.parent).size()', '0'],
    ["datetime(date('2026-07-01'), '09:30')", '2026-07-01T08:30:00.000Z'],
    ["datetime(date('2026-03-29'), '01:30')", '2026-03-29T01:30:00.000Z'],
    ["OPENS < '10:00' && CODE == '09:30'", 'true'],
    [
      "steps(now, now + duration('1h'), duration('30m'))",
      '2026-03-27T16:00:00.000Z,2026-03-27T16:30:00.000Z',
    ],
    ["steps(now, now + duration('1h'), duration('0s')).size()", '0'],
    ['[1].map(closure, closure + 1).map(slug, slug)', '2'],
    ['dates(today, addDays(today, 2))', '2026-03-27,2026-03-28,2026-03-29'],
    [`date(${time('2026-06-30T23:30:00Z')})`, '2026-07-01'],
    ['addDays(now, 2)', '2026-03-29T15:00:00.000Z'],
    ["now + duration('2d')", '2026-03-29T16:00:00.000Z'],
    ["today + duration('2d')", '2026-03-29'],
    ["today + duration('9h')", '2026-03-27T09:00:00.000Z'],
    ["businessDaysBetween(date('2026-03-13'), date('2026-03-18'))", '2'],
    ["businessDaysBetween(date('2026-03-18'), date('2026-03-13'))", '-2'],
    ["addBusinessDays(date('2026-03-14'), 2)", '2026-03-18'],
    ["addBusinessDays(date('2026-03-18'), -2)", '2026-03-13'],
    ["addBusinessTime(now, duration('2h'))", '2026-03-30T09:00:00.000Z'],
    ["addBusinessTime(now, duration('1h'))", '2026-03-27T17:00:00.000Z'],
    [
      `addBusinessTime(${time('2026-03-18T10:00:00Z')}, duration('-2h'))`,
      '2026-03-16T16:00:00.000Z',
    ],
    [
      `string(businessTimeBetween(${time('2026-03-13T16:00:00Z')}, '2026-03-18T09:30:00Z'))`,
      '9h30m',
    ],
  ])('%s = %s', ([source, expected]) => expect(answer(source)).toBe(expected));

  test('business time is elapsed time on the days when clocks change', () => {
    const always = {
      ...model.purpose,
      workdays: [1, 2, 3, 4, 5, 6, 7],
      hours: { open: 0, close: 1440 },
    };
    const lengthOf = (day) =>
      answer(`string(businessTimeBetween(date('${day}'), addDays(date('${day}'), 1)))`, always);
    expect([lengthOf('2026-03-29'), lengthOf('2026-10-25')]).toEqual(['23h', '1d1h']);
  });
});

describe('the checker underlines', () => {
  test.for([
    ['record.nmae == "a"', 'unknown-field', 'nmae', '`name`'],
    ['name == "a"', 'unknown-name', 'name', '`record.name`'],
    ['record.kind == "rde"', 'unknown-option', '"rde"', '`red`'],
    ['record.kind in ["red", "green"]', 'unknown-option', '["red", "green"]', 'red, blue'],
    [
      '1 + (record.euros + record.dollars)',
      'mixed-currencies',
      'record.euros + record.dollars',
      'two currencies',
    ],
    ['today < now', 'type-mismatch', 'today < now', 'date(time)'],
    ['record.children.maq(c, c.empty)', 'unknown-function', 'maq', '`map`'],
    ['record.children.exists(record, true)', 'shadowed-name', 'record', 'another name'],
    ['record.empty = 1', 'expression-syntax', '=', '`==`'],
    ['{{ record.empty }}', 'expression-syntax', '}', 'leave out `{{`'],
    ['record.children.length > 0', 'unknown-field', 'length', '`size()`'],
    ['record.name.length > 0', 'unknown-field', 'length', '`size()`'],
    ['has(record.empty)', 'unknown-function', 'has', '`!= null`'],
    ["OPENS < '25:00'", 'invalid-literal', "'25:00'", '09:30'],
    ['OPENS < now', 'type-mismatch', 'OPENS < now', 'datetime(date, time)'],
    ['record.closure(t, t.name)', 'type-mismatch', 'record.closure(t, t.name)', '`t.parent`'],
    [
      'record.children.closure(t, t.parent)',
      'type-mismatch',
      'record.children.closure(t, t.parent)',
      'flatten',
    ],
    [
      'record.children.map(t, t.children)',
      'type-mismatch',
      'record.children.map(t, t.children)',
      'flatten',
    ],
    ['len(record.name) > 0', 'unknown-function', 'len', '`size`'],
    ['input.reason', 'not-in-scope', 'input', 'record, now, today'],
  ])('%s', ([source, code, underlined, help]) => {
    const { problems } = check(source);
    expect(problems).toMatchObject([{ code, help: expect.stringContaining(help) }]);
    expect(source.slice(problems[0].start, problems[0].end)).toBe(underlined);
  });

  test('each mistake in one expression', () => {
    expect(check('record.a > 1 && record.b > 2').problems).toHaveLength(2);
  });

  test.for([
    ['Thing.size() > 0', 'list of all'],
    ['record.parent.parent.parent.parent.empty > 0', 'at most 3 references'],
    ['record.children.exists(c, c.children.size() > 0)', 'inside another'],
    [`record.name == "${'a'.repeat(2000)}"`, '2000 characters'],
  ])('a request that goes too far (%#)', ([source, reason]) => {
    expect(check(source).problems).toEqual([]);
    expect(check(source, { viewer: true }).problems[0].message).toContain(reason);
  });

  test.for(['(a)\\1', 'a(?=b)', '\\p{L}', '[[:alpha:]]', 'a{300}', '(', '^*'])(
    'the pattern %s',
    (pattern) => {
      expect(patternFault(pattern)).toBeTypeOf('string');
    },
  );
});
