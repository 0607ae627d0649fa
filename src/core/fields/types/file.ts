import type { FieldDefinition } from '../definition.ts';
import { readId } from '../reference.ts';

export const file: FieldDefinition = {
  keys: ['accept', 'maxMb'],
  expressionType: () => ({ kind: 'file' }),
  words: { en: 'A file', de: 'Eine Datei' },
  holdsFiles: true,
  read: readId,
  bounds: 'value',
  storage: 'column',
  sorting: 'none',
  isDistinctive: false,
  search: 'none',
  totals: [],
  cell: 'address',
  jsonSchema: () => ({ type: 'string' }),
  widensTo: 'files',
  sample: { draw: 'picked' },
};
