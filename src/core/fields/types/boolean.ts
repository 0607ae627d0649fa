import type { FieldDefinition } from '../definition.ts';
import { wrongType } from '../field-fault.ts';

export const boolean: FieldDefinition = {
  keys: ['min', 'max'],
  expressionType: () => ({ kind: 'boolean' }),
  constantType: () => ({ kind: 'boolean' }),
  words: { en: 'Yes or no', de: 'Ja oder nein' },
  isFlag: true,
  read: (given) => (typeof given === 'boolean' ? given : wrongType((m) => m.complaints.boolean)),
  format: (written, _, { yes, no }) => (written === 'true' ? yes : no),
  bounds: 'value',
  storage: 'column',
  sorting: 'key',
  isDistinctive: true,
  search: 'none',
  totals: [],
  cell: 'truth',
  jsonSchema: () => ({ type: 'boolean' }),
  sample: { draw: 'truth' },
};
