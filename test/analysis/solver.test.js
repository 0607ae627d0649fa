import { expect, test } from 'vitest';
import { allOf, negation } from '../../src/analysis/logic/nodes.ts';
import { Reasoner } from '../../src/analysis/logic/reasoner.ts';
import { schemaOf } from '../../src/analysis/logic/schema.ts';
import { checkExpression } from '../../src/core/expression/check.ts';
import { evaluate } from '../../src/core/expression/evaluate.ts';
import { DATE, DATETIME, recordType } from '../../src/core/expression/types.ts';
import { readValue } from '../../src/core/fields/read-value.ts';
import { Decimal } from '../../src/core/values/decimal.ts';
import { plainText } from '../../src/core/values/format.ts';
import { dateIn } from '../../src/core/values/time.ts';
import { identity } from '../../src/core/values/value.ts';
import { expression, SPECIFICATION, thing } from '../expressions/generate.js';
import { modelOf, named } from '../spec/support.js';
import { randomness } from '../support/random.js';

const EXPRESSIONS = Number(process.env.EXPRESSIONS ?? 120);

const model = modelOf(SPECIFICATION);
const { fields } = named(model.entities, 'Thing');
const reasoner = new Reasoner(schemaOf(model));
const type = recordType('Thing');

function parse(source) {
  const variables = { record: type, before: type, now: DATETIME, today: DATE };
  const { expression: checked, problems } = checkExpression(source, { ...model, variables });
  expect(checked, `${source} ${problems[0]?.message}`).toBeDefined();
  return checked.root;
}

/** A world that shares no code with the solver's: `stored` gives the fields that have a column. */
function worldOf(ids, stored) {
  return {
    calendar: model.purpose,
    origin: '',
    records: () => ids,
    field(_, record, name) {
      const id = identity(record);
      if (name === 'children') return ids.filter((other) => stored(other, 'parent') === id);
      if (name === 'fans') return ids.filter((other) => stored(other, 'friends').includes(id));
      if (name !== 'inherited') return stored(id, name);
      const parent = stored(id, 'parent');
      return (parent && stored(parent, 'rate')?.times(Decimal.from(3)).round(3)) ?? null;
    },
  };
}

function randomThings(random) {
  const ids = random.times(8, (index) => `thing${index}`);
  const read = (given, among, id) => {
    const values = Object.entries(given).map(([name, value]) => {
      const field = named(among, name);
      if (field.fields)
        return [name, value.map((row, at) => read(row, field.fields, `${id}.${at}`))];
      return [name, field.to ? value : readValue(value, field, false)];
    });
    return { id, ...Object.fromEntries(values) };
  };
  const rows = new Map(ids.map((id) => [id, read(thing(random, ids), fields, id)]));
  return { ids, world: worldOf(ids, (id, name) => rows.get(id)[name]) };
}

const now = '2026-03-27T16:00:00.000Z';

test('never calls impossible what the evaluator has seen', async () => {
  const random = randomness(6);
  const { ids, world } = randomThings(random);
  const kinds = ['boolean', 'boolean', 'number', 'text', 'date', 'time', 'duration', 'thing'];
  let proofs = 0;
  for (let count = 0; count < EXPRESSIONS; count++) {
    const record = random.pick(ids);
    const at = (node) => evaluate(node, { record, now, today: now.slice(0, 10) }, world);
    // With the record's scalars pinned, a wrong encoding of an operation is a contradiction.
    const asSeen = (node) => {
      const value = at(node);
      const right = {
        kind: 'literal',
        type: node.type,
        value: value instanceof Decimal ? plainText(value, node.type) : identity(value),
      };
      return { kind: 'same', type: { kind: 'boolean' }, left: node, right };
    };
    const source = expression(random, random.pick(kinds), 1 + random.below(3));
    const names = [
      ...new Set(
        source.match(
          /record(\.parent)?\.(whole|price|rate|name|flag|day|moment|span|kind|parent)\b/g,
        ),
      ),
    ];
    const pins = [...names, 'now', 'today'].map((path) => asSeen(parse(path)));
    const seen = asSeen(parse(source));
    expect(at(seen), source).toBe(true);
    expect(await reasoner.isImpossible(allOf([...pins, seen])), source).toBe(false);
    if (await reasoner.isImpossible(allOf([...pins, negation(seen)]))) proofs++;
  }
  // An encoding that knew nothing would pass the above.
  expect(proofs).toBeGreaterThan(EXPRESSIONS / 4);
});

test('gives only examples that hold when they are read back from what is shown', async () => {
  const random = randomness(7);
  let examples = 0;
  for (let count = 0; count < EXPRESSIONS / 2; count++) {
    const source = expression(random, 'boolean', 1 + random.below(3));
    const example = await reasoner.exampleOf(parse(source));
    if (!example) continue;
    examples++;
    const stored = (id, name) => example.facts.get(`Thing ${id}`).values.get(name);
    const variables = Object.fromEntries(
      [...example.variables].map(([name, { value }]) => [name, value]),
    );
    variables.today ??= variables.now && dateIn(variables.now, model.purpose.timezone);
    const world = worldOf([...(example.tables.get('Thing') ?? [])], stored);
    expect(evaluate(parse(source), variables, world), source).toBe(true);
    expect(await reasoner.isImpossible(parse(source)), source).toBe(false);
  }
  expect(examples).toBeGreaterThan(EXPRESSIONS / 4);
});

test.each([
  'record.whole > 1 && record.whole < 2',
  'record.price > 10 && record.price < 10.01',
  'record.whole == null && record.whole + 1 > 0',
  'record.parent == null && record.parent.flag',
  "record.kind != 'red' && record.kind != 'green' && record.kind != 'blue' && record.kind != null",
  'record.rows.exists(r, r.amount > 5) && record.rows.all(r, r.amount < 3)',
  'record.rows.size() == 0 && record.rows.map(r, r.amount).sum() > 0',
  'record.children.exists(c, c.parent != record)',
  'record.inherited > 3 && record.parent.rate < 1',
  "record.day > today && record.day < today + duration('1d')",
  "record.name.lower() == 'a' && record.name.lower() == 'b'",
  'record.whole / 0 > 0',
  'record.rows.sortBy(r, r.amount).filter(r, false).first() != null',
  'record.rows.sortBy(r, r.amount).filter(r, false).map(r, r.note).join() == null',
])('proves that %s is never true', async (source) => {
  expect(await reasoner.isImpossible(parse(source))).toBe(true);
  expect(await reasoner.exampleOf(parse(source))).toBeUndefined();
});

test.each([
  '!(record.whole > 1) && !(record.whole <= 1)',
  'record.parent != record.parent',
  'record.rate > 10 && record.rate < 10.01',
  'record.rows.size() > 2 && record.rows.all(r, r.amount > 5)',
  "record.name.endsWith('@example.com')",
  'year(record.day) == 2027 && weekday(record.day) == 7',
  'record.whole * record.whole == 49',
  'businessDaysBetween(record.day, record.day) == 0',
])('finds an example of %s', async (source) => {
  expect(await reasoner.exampleOf(parse(source))).toBeDefined();
  expect(await reasoner.isImpossible(parse(source))).toBe(false);
});

test.each([
  ['needs a longer list than an example has', 'record.rows.size() > 40'],
  ['is a record before and after', 'before == record && before.whole > record.whole'],
  [
    'is a row before and after',
    'before.rows.exists(a, record.rows.exists(b, a == b && a.amount > b.amount))',
  ],
])('does not call impossible what %s', async (_, source) => {
  expect(await reasoner.isImpossible(parse(source))).toBe(false);
});

test.each([
  ['the solver invents', "record.name.lower() == 'A'"],
  [
    'the solver cannot settle',
    'record.whole > 0 && record.parent.whole > 0 && record.whole * record.whole == 2 * record.parent.whole * record.parent.whole',
  ],
])('gives no example of what %s', async (_, source) => {
  expect(await reasoner.exampleOf(parse(source))).toBeUndefined();
});

test.each([
  ['record.rate == 2.5', 'round(record.rate) == 3'],
  ['record.rate == -0.125', 'round(record.rate, 2) == -0.13'],
  ['record.whole == -2', 'record.whole / 3 == -0.666666666667'],
  ['record.whole == -7', 'record.whole % -2.5 == -2'],
  ['record.parent.rate == 0.0005', 'record.inherited == 0.002'],
  ["record.span == duration('3ms')", "record.span * 0.5 == duration('2ms')"],
  ["record.day == '1969-12-28'", 'weekday(record.day) == 7'],
  ["record.day == '9999-12-31'", 'addDays(record.day, 1) == null'],
])('agrees with the evaluator that %s gives %s', async (given, result) => {
  expect(await reasoner.exampleOf(parse(`${given} && ${result}`))).toBeDefined();
  expect(await reasoner.isImpossible(parse(`${given} && !(${result})`))).toBe(true);
});
