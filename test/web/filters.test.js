import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkExpression } from '../../src/core/expression/check.ts';
import { loadSpecification } from '../../src/spec/load.ts';
import { allOf } from '../../src/web/list/conditions.ts';
import {
  decodeFilter,
  encodeFilter,
  filterCondition,
  operatorsFor,
} from '../../src/web/list/filters.ts';

const { model } = loadSpecification(fileURLToPath(new URL('../browser/workshop', import.meta.url)));
const { fields } = model.entities.find(({ name }) => name === 'Job');

function problemsIn(source, entity = 'Job') {
  const variables = {
    record: { kind: 'record', entity },
    user: { kind: 'record', entity: 'User' },
  };
  return checkExpression(source, { ...model, variables, viewer: true }, { kind: 'boolean' })
    .problems;
}

function samples(field) {
  if (field.options) return field.options.map(({ value }) => value);
  if (field.to) return field.to === 'User' ? ['me', 'some-id'] : ['some-id'];
  const typed = { date: '2026-01-31', datetime: '2026-01-31', duration: '1d2h', boolean: 'true' };
  if (['integer', 'decimal', 'money'].includes(field.type)) return ['-12.5'];
  return [typed[field.type] ?? 'say "so" \\ \'now\''];
}

test('every filter that the builder offers is an expression that the server accepts', () => {
  for (const entity of model.entities) {
    for (const field of entity.fields) {
      for (const operator of operatorsFor(field)) {
        const source = filterCondition({ operator, values: samples(field) }, field);
        expect(problemsIn(source, entity.name), source).toEqual([]);
      }
    }
  }
});

test('any text survives the address, and stays a literal', () => {
  const summary = fields.find(({ name }) => name === 'summary');
  const text = fc.string({ minLength: 1, unit: fc.constantFrom(...'a|:%7C25"\\\' ) ü') });
  fc.assert(
    fc.property(fc.array(text, { minLength: 1, maxLength: 3 }), (values) => {
      const filter = { field: 'summary', operator: 'is', values };
      expect(decodeFilter(encodeFilter(filter), fields)).toEqual(filter);
      expect(problemsIn(filterCondition(filter, summary))).toEqual([]);
    }),
    { seed: 4 },
  );
});

test.each(['gone:is:x', 'price:contains:1', 'price:atLeast:1 || true', "due:on:')", 'summary:is:'])(
  'the address %j gives no filter',
  (text) => expect(decodeFilter(text, fields)).toBeNull(),
);

test('conditions keep their own brackets and comments when joined', () => {
  expect(allOf(undefined, 'a || b', '', 'c')).toBe('(a || b) && (c)');
  expect(problemsIn(allOf('record.insured // only these', 'record.price > 1'))).toEqual([]);
});
