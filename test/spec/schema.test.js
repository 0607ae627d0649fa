import { existsSync, readdirSync, readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { specificationSchema } from '../../src/spec/keys/specification.ts';
import { loadSpecification } from '../../src/spec/load.ts';
import { tasks } from './support.js';

const schema = JSON.parse(readFileSync('schema.json', 'utf8'));
const validate = new Ajv({ allowUnionTypes: true }).compile(schema);
const examples = readdirSync('examples').filter((name) => existsSync(`examples/${name}/app.yaml`));

test('schema.json is current (npx tsx scripts/generate-schema.js)', () => {
  expect(schema).toEqual(specificationSchema());
});

test.each(examples)('the example %s has no fault and fits the schema', (name) => {
  const { model, diagnostics } = loadSpecification(`examples/${name}`);
  expect(diagnostics).toEqual([]);
  for (const { text } of model.sources) {
    validate(parse(text));
    expect(validate.errors).toBeNull();
  }
});

test.each([
  [true, {}],
  [false, { field: 'a: txet' }],
  [false, { field: 'Big: text' }],
  [false, { field: 'a: { type: lines, fields: { b: { type: text, requird: true } } }' }],
  [true, { transition: 'go: { to: done }' }],
  [false, { transition: 'go: { too: done }' }],
])('the schema says %s to %j', (isValid, more) => {
  expect(validate(parse(tasks(more)))).toBe(isValid);
});
