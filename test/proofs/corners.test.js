// Corners of the write path: what the engine does there, and that no proof contradicts it.
import { expect, test } from 'vitest';
import { Prover } from '../../src/analysis/proof/verdicts.ts';
import { modelOf, startApp } from '../support/app.js';

const SLOW = { timeout: 120_000 };

const specification = (fields, never) => `
entities: { Thing: { fields: { note: text, ${fields} } } }
rules: { Thing: { kept: { never: "${never}" } } }
roles: { clerk: { grants: [{ entity: Thing, can: [read, create, update] }] } }
`;

async function isProved(text) {
  const prover = new Prover(modelOf(text));
  for (const attempt of [0, 1]) await prover.attempt(attempt, Infinity);
  return prover.verdicts[0].isProved;
}

async function created(text, values = {}) {
  const { person, system } = await startApp(text);
  const ann = await person('Ann', ['clerk']);
  const { id } = await ann.create('Thing', values);
  return system.get('Thing', id);
}

test('a default that reads its record through a list waits for what it reads', SLOW, async () => {
  const text = specification(
    `copy: { type: integer, readonly: true, default: "=[record].map(it, it.size).first()" },
     size: { type: integer, readonly: true, default: 1 }`,
    'record.copy == null',
  );
  expect(String((await created(text)).copy)).toBe('1');
});

const ONE = 'one: { type: integer, readonly: true, default: "=record.other == null ? 1 : 2" }';

test('a computed field is current although a default reads it', SLOW, async () => {
  const text = specification(
    `${ONE}, other: { type: integer, compute: record.one }`,
    'record.other != record.one && record.one != null',
  );
  expect(String((await created(text)).other)).toBe('1');
  expect(await isProved(text)).toBe(true);
});

test('of two defaults that read each other, one finds the other empty', SLOW, async () => {
  const fields = `${ONE}, other: { type: integer, readonly: true, default: =record.one }`;
  const thing = await created(specification(fields, 'record.other == null'));
  expect([String(thing.one), thing.other]).toEqual(['1', null]);
  // The solver works out first what the promise or a rule reads first.
  for (const never of ['record.other == null', 'record.one == 1 && record.other == null'])
    expect(await isProved(specification(fields, never))).toBe(false);
});

test('a default that reads a computed field in a circle finds it empty', SLOW, async () => {
  const text = specification(
    `known: { type: integer, compute: "record.copy == null ? 1 : 1" },
     copy: { type: integer, readonly: true, default: =record.known }`,
    'record.copy == null',
  );
  expect((await created(text)).copy).toBe(null);
  expect(await isProved(text)).toBe(false);
});

test('a cell that is worked out on each read sees its record as it is stored', SLOW, async () => {
  const text = specification(
    `size: { type: integer, readonly: true, default: 1 },
     total: { type: integer, readonly: true, default: "=record.rows.map(row, row.share).sum()" },
     rows: { type: lines, min: 1, fields: {
       share: { type: integer, compute: "now == now ? record.size : 0" } } }`,
    'before == null && record.total == 0',
  );
  expect(String((await created(text, { rows: [{}] })).total)).toBe('0');
  expect(await isProved(text)).toBe(false);
});

const withStep = (fields, step, never) => `
entities: { Thing: { fields: { ${fields}, seen: { type: integer, readonly: true, default: 0 } } } }
lifecycles: { Thing: { transitions: { go: ${step} } } }
rules: { Thing: { kept: { never: "${never}" } } }
roles: { clerk: { grants: [{ entity: Thing, can: [read, create, go] }] } }
`;

test('`before` may be read as it is stored, once a query has put it in a list', SLOW, async () => {
  const text = (each) =>
    withStep(
      'size: { type: integer, readonly: true, default: 0 }',
      `{ when: record.size == 0, set: { size: 1 }, effects: [{ update: =record, ${each} }] }`,
      'record.seen > 0',
    );
  const listed = text(
    // A search inside a loop leaves the whole expression to the database.
    'each: "[1].exists(n, Thing.size() >= n) ? [before] : [before]", values: { seen: =item.size }',
  );
  const ann = await (await startApp(listed)).person('Ann', ['clerk']);
  const { id } = await ann.create('Thing', {});
  expect(String((await ann.do('Thing', id, 'go')).seen)).toBe('1');
  expect(await isProved(listed)).toBe(false);
  expect(await isProved(text('values: { seen: =before.size }'))).toBe(true);
});

test('the default of an organisation is worked out before the number', SLOW, async () => {
  const text = (expected) => `
entities:
  Firm: { fields: { name: text } }
  Thing:
    within: firm
    number: T-{0000}
    fields:
      early: { type: ref, to: Firm, required: true }
      late: { type: ref, to: Firm, required: true }
      firm: { type: ref, to: Firm, required: true, readonly: true, default: "=record.number == null ? record.early : record.late" }
rules: { Thing: { kept: { never: before == null && record.firm != record.${expected} } } }
roles: { clerk: { grants: [{ entity: Thing, can: [read, create] }, { entity: Firm, can: [read, create] }] } }
`;
  const ann = await (await startApp(text('late'))).person('Ann', ['clerk']);
  const [early, late] = [(await ann.create('Firm', {})).id, (await ann.create('Firm', {})).id];
  expect((await ann.create('Thing', { early, late })).firm).toMatchObject({ id: early });
  expect(await isProved(text('late'))).toBe(false);
  expect(await isProved(text('early'))).toBe(true);
});
