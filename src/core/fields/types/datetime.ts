import { formatTime } from '../../values/localized.ts';
import { startOfDay } from '../../values/time.ts';
import type { FieldDefinition } from '../definition.ts';
import { readTime } from '../time.ts';

const FINER_THAN_MILLISECONDS = /\.\d{3}0*[1-9]/;

export const datetime: FieldDefinition = {
  keys: ['min', 'max'],
  expressionType: () => ({ kind: 'datetime' }),
  constantType: () => ({ kind: 'datetime' }),
  words: { en: 'A date and time', de: 'Datum und Uhrzeit' },
  read: readTime,
  format: (written, _, region) => formatTime(written, region),
  bounds: 'time',
  storage: 'column',
  sorting: 'column',
  isDistinctive: true,
  search: 'none',
  totals: ['min', 'max'],
  cell: 'moment',
  workbookFormat: () => 'yyyy\\-mm\\-dd\\ hh:mm:ss',
  jsonSchema: () => ({ type: 'string', format: 'date-time' }),
  convertFrom: {
    date(day, timezone) {
      const value = startOfDay(day, timezone);
      return { value, isExact: value !== null };
    },
  },
  losesPartOf: (text) => FINER_THAN_MILLISECONDS.test(text),
  sample: { draw: 'moment' },
};
