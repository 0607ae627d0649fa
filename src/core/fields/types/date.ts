import { formatDate } from '../../values/localized.ts';
import { dateIn, startOfDay } from '../../values/time.ts';
import type { FieldDefinition } from '../definition.ts';
import { readDate } from '../time.ts';

export const date: FieldDefinition = {
  keys: ['min', 'max'],
  expressionType: () => ({ kind: 'date' }),
  constantType: () => ({ kind: 'date' }),
  words: { en: 'A date', de: 'Ein Datum' },
  read: readDate,
  format: (written, _, region) => formatDate(written, region),
  bounds: 'time',
  storage: 'column',
  sorting: 'column',
  isDistinctive: true,
  search: 'none',
  totals: ['min', 'max'],
  cell: 'day',
  workbookFormat: () => 'yyyy\\-mm\\-dd',
  jsonSchema: () => ({ type: 'string', format: 'date' }),
  widensTo: 'datetime',
  convertFrom: {
    datetime(time, timezone) {
      const value = dateIn(time, timezone);
      return { value, isExact: value !== null && startOfDay(value, timezone) === time };
    },
  },
  sample: { draw: 'day' },
};
