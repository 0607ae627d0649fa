import type { FieldDefinition } from '../definition.ts';
import { wrongType } from '../field-fault.ts';

export const lines: FieldDefinition = {
  keys: ['fields', 'min', 'max'],
  expressionType: ({ name = '' }, entity) => ({
    kind: 'list',
    item: { kind: 'line', entity, field: name },
  }),
  words: { en: 'Rows', de: 'Zeilen' },
  // A row has no type of its own.
  itemType: 'lines',
  // The write path reads rows cell by cell, and never as one value.
  read: () => wrongType((m) => m.complaints.singleValue),
  bounds: 'count',
  storage: 'rows',
  sorting: 'none',
  isDistinctive: false,
  search: 'words',
  totals: [],
  cell: 'address',
  jsonSchema: () => ({ type: 'string' }),
  sample: { draw: 'picked' },
};
