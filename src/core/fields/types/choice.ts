import { readChoice } from '../choice.ts';
import type { FieldDefinition } from '../definition.ts';

export const choice: FieldDefinition = {
  keys: ['options'],
  expressionType: ({ options = [] }) => ({ kind: 'text', options }),
  words: { en: 'One of: {0}', de: 'Eines von: {0}' },
  read: readChoice,
  format: (written, { options }) =>
    options?.find(({ value }) => value === written)?.label ?? written,
  bounds: 'value',
  storage: 'column',
  sorting: 'key',
  isDistinctive: true,
  search: 'option',
  totals: [],
  cell: 'option',
  jsonSchema: ({ options = [] }) => ({ type: 'string', enum: options.map(({ value }) => value) }),
  widensTo: 'choices',
  sample: { draw: 'picked' },
};
