import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { fieldTypesWhere } from '../../src/core/fields/traits.ts';

// Code that compares the name of a field type, or lists several, silently misses the next new type.

const SOURCE = fileURLToPath(new URL('../../src/', import.meta.url));

const MAY_NAME_TYPES = [
  'core/fields/definition.ts',
  'core/fields/field-types.ts',
  // Chooses the types of a new specification, and so has to name them.
  'transfer/infer/',
  // Its `type` is that of JSON Schema.
  'server/http/validate.ts',
];

const NAME = `'(?:${fieldTypesWhere().join('|')})'`;
/** The names that no type of expression, kind of node or key shares. */
const OWN_NAME = `'(?:longtext|money|percent|choices|refs|related)'`;
const COMPARISONS = [
  String.raw`\btype\s*[!=]==\s*${NAME}`,
  String.raw`switch \((?:field|column|cell|input|from|to)\??\.type\)`,
  String.raw`(?:[A-Z_]|'\])\.(?:includes|has)\((?!file\.)(?:[\w.?]+\.)?type\)`,
  String.raw`\btype\.(?:startsWith|endsWith)\(${NAME}`,
  String.raw`Partial<Record<(?:FieldType|Field(?:View)?\['type'\])`,
  `case ${OWN_NAME}`,
  String.raw`${NAME},\s*${OWN_NAME}|${OWN_NAME},\s*${NAME}`,
].map((pattern) => new RegExp(pattern));

const comparisonIn = (text) => COMPARISONS.map((it) => it.exec(text)?.[0]).find(Boolean);

test.for([
  "if (field.type === 'date') return;",
  "fields.filter(({ type }) => type !== 'related')",
  'switch (field.type) {',
  "const NUMBERS = ['integer', 'decimal', 'money'];",
  'TEXTS.includes(column.field.type)',
  "field.type.startsWith('file')",
  "const KINDS: Partial<Record<Field['type'], Kind>> = {};",
])('%s counts as a comparison', (line) => {
  expect(comparisonIn(line)).toBeDefined();
});

test('outside the definitions, code asks for traits and does not compare names of types', () => {
  const paths = readdirSync(SOURCE, { recursive: true })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => /\.tsx?$/.test(path) && !MAY_NAME_TYPES.some((it) => path.startsWith(it)));
  expect(paths.length).toBeGreaterThan(100);
  const found = paths.flatMap((path) => {
    const comparison = comparisonIn(readFileSync(SOURCE + path, 'utf8'));
    return comparison ? `${path}: ${comparison}` : [];
  });
  expect(found).toEqual([]);
});
