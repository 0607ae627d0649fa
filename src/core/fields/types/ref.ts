import type { FieldDefinition } from '../definition.ts';
import { readId } from '../reference.ts';

export const ref: FieldDefinition = {
  keys: ['to', 'where', 'onDelete', 'create'],
  expressionType: ({ to = '' }) => ({ kind: 'record', entity: to }),
  words: { en: 'One of {0}', de: 'Ein Eintrag aus {0}' },
  read: readId,
  bounds: 'value',
  storage: 'column',
  sorting: 'key',
  isDistinctive: true,
  search: 'none',
  totals: [],
  cell: 'text',
  jsonSchema: () => ({ type: 'string' }),
  widensTo: 'refs',
  sample: { draw: 'picked' },
};
