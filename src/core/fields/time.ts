import { parseDuration } from '../values/duration.ts';
import { parseDate, parseTime } from '../values/time.ts';
import { type FieldFault, wrongType } from './field-fault.ts';

const textOf = (given: unknown) => (typeof given === 'string' ? given : '');

export function readDate(given: unknown): string | FieldFault {
  return parseDate(textOf(given)) ?? wrongType((m) => m.complaints.date);
}

export function readTime(given: unknown): string | FieldFault {
  return parseTime(textOf(given)) ?? wrongType((m) => m.complaints.time);
}

export function readDuration(given: unknown, isDerived: boolean): number | FieldFault {
  if (isDerived && typeof given === 'number') return given;
  return parseDuration(textOf(given)) ?? wrongType((m) => m.complaints.duration);
}
