import type { Decimal } from '../../values/decimal.ts';
import type { FieldDefinition } from '../definition.ts';
import { readNumber } from '../number.ts';
import { exactNumber } from '../shared/exact-number.ts';

export const integer: FieldDefinition = {
  ...exactNumber,
  keys: ['min', 'max'],
  expressionType: () => ({ kind: 'number', scale: 0 }),
  constantType: () => ({ kind: 'number', scale: 0 }),
  words: { en: 'A whole number', de: 'Eine ganze Zahl' },
  isWhole: true,
  read: (given, field, isDerived) => readNumber(given, field, isDerived, true),
  write: (value) => (value as Decimal).toInteger(),
  search: 'words',
  isKey: true,
  jsonSchema: () => ({ type: 'integer' }),
};
