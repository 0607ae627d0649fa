import type { Decimal } from '../../values/decimal.ts';
import { formatNumber } from '../../values/localized.ts';
import type { FieldDefinition } from '../definition.ts';
import { readNumber } from '../number.ts';

export const USUAL_NUMBERS = [
  '1',
  '1',
  '1',
  '2',
  '3',
  '10',
  '100',
  '1000000',
  '1000000',
  '0',
  '-1',
];

/** The traits that all types of number share. */
export const exactNumber: Omit<FieldDefinition, 'keys' | 'expressionType' | 'words'> = {
  read: readNumber,
  write: (value, { scale }) => (value as Decimal).toString(scale),
  format: formatNumber,
  bounds: 'value',
  storage: 'column',
  sorting: 'column',
  isDistinctive: true,
  search: 'none',
  totals: ['sum', 'avg', 'min', 'max'],
  cell: 'number',
  // A field that is named for a percentage holds the number before the sign.
  isCellInHundredths: ({ hasPercentSign }, { name, label }) =>
    hasPercentSign && !/percent|%/i.test(name + label),
  workbookFormat: ({ scale }) => (scale ? `#,##0.${'0'.repeat(scale)}` : '0'),
  jsonSchema: (_, direction) =>
    direction === 'out' ? { type: 'string', format: 'decimal' } : { type: ['string', 'number'] },
  sample: { draw: 'number', usual: USUAL_NUMBERS },
};
