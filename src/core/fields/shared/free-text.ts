import type { FieldDefinition } from '../definition.ts';
import { readText } from '../text.ts';

/** The traits that all types of typed text share. */
export const freeText: Omit<FieldDefinition, 'words'> = {
  keys: ['min', 'max', 'pattern'],
  expressionType: () => ({ kind: 'text' }),
  constantType: () => ({ kind: 'text' }),
  read: readText,
  bounds: 'length',
  storage: 'column',
  sorting: 'key',
  isDistinctive: true,
  search: 'words',
  totals: [],
  cell: 'text',
  jsonSchema: () => ({ type: 'string' }),
  sample: { draw: 'words' },
};
