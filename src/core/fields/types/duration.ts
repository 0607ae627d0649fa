import { formatDuration } from '../../values/duration.ts';
import { formatTimeSpan } from '../../values/localized.ts';
import type { FieldDefinition } from '../definition.ts';
import { readDuration } from '../time.ts';

export const duration: FieldDefinition = {
  keys: ['min', 'max'],
  expressionType: () => ({ kind: 'duration' }),
  constantType: () => ({ kind: 'duration' }),
  words: { en: 'A length of time', de: 'Eine Dauer' },
  read: (given, _, isDerived) => readDuration(given, isDerived),
  write: (value) => formatDuration(value as number),
  format: (written, _, region) => formatTimeSpan(written, region),
  bounds: 'value',
  storage: 'column',
  sorting: 'column',
  isDistinctive: true,
  search: 'none',
  totals: ['sum', 'avg', 'min', 'max'],
  cell: 'timeSpan',
  jsonSchema: () => ({ type: 'string' }),
  apiNote: 'A duration such as `1d2h30m`.',
  sample: { draw: 'timeSpan' },
};
