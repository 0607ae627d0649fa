import { formatTimeOfDay } from '../../values/localized.ts';
import { parseTimeOfDay } from '../../values/time-of-day.ts';
import type { FieldDefinition } from '../definition.ts';
import { wrongType } from '../field-fault.ts';

export const time: FieldDefinition = {
  keys: ['min', 'max'],
  expressionType: () => ({ kind: 'time' }),
  constantType: () => ({ kind: 'time' }),
  words: { en: 'A time of day', de: 'Eine Uhrzeit' },
  read: (given) =>
    (typeof given === 'string' && parseTimeOfDay(given)) ||
    wrongType((m) => m.complaints.timeOfDay),
  format: (written, _, region) => formatTimeOfDay(written, region),
  bounds: 'time',
  storage: 'column',
  sorting: 'column',
  isDistinctive: true,
  search: 'none',
  totals: ['min', 'max'],
  cell: 'clock',
  workbookFormat: () => 'hh:mm',
  jsonSchema: () => ({ type: 'string', pattern: '^([01]\\d|2[0-3]):[0-5]\\d$' }),
  apiNote: 'A time of day such as `09:30`, without a zone.',
  sample: { draw: 'clock' },
};
