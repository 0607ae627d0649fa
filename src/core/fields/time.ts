import { parseDuration } from '../values/duration.ts';
import { parseDate, parseTime } from '../values/time.ts';
import { type FieldFault, wrongType } from './field-fault.ts';

const textOf = (given: unknown) => (typeof given === 'string' ? given : '');

export function readDate(given: unknown): string | FieldFault {
  return parseDate(textOf(given)) ?? wrongType('a date such as 2026-01-31');
}

export function readTime(given: unknown): string | FieldFault {
  return (
    parseTime(textOf(given)) ?? wrongType('a time with its offset, such as 2026-01-31T09:00:00Z')
  );
}

export function readDuration(given: unknown, isDerived: boolean): number | FieldFault {
  if (isDerived && typeof given === 'number') return given;
  return parseDuration(textOf(given)) ?? wrongType('a duration such as 3d or 1h30m');
}
