import type { Type } from '../expression/tree.ts';
import type { FieldShape } from '../fields/definition.ts';
import { traitsOf } from '../fields/traits.ts';
import { messagesFor } from '../messages/catalogue.ts';
import { Decimal } from './decimal.ts';
import { formatDuration } from './duration.ts';
import {
  formatDate,
  formatNumber,
  formatTime,
  formatTimeOfDay,
  inCurrency,
  type Region,
  type WordedRegion,
} from './localized.ts';
import { identity, type Value } from './value.ts';

/** A single value for a program to read. */
export function plainText(value: Value, type: Type): string {
  if (value instanceof Decimal) return value.toString(type.kind === 'number' ? type.scale : 0);
  return typeof value === 'number' ? formatDuration(value) : String(identity(value) ?? '');
}

/** One value or item of a field, given as the API writes it, as a screen shows it. */
export function fieldText(written: string, field: FieldShape, region: WordedRegion): string {
  return traitsOf(field).format?.(written, field, region) ?? written;
}

export function withWords({ locale, timezone, times }: Region): WordedRegion {
  const { yes, no } = messagesFor(locale).labels;
  return { locale, timezone, times, yes, no };
}

/** The type by which an amount is shown, once the value at its `currencyPath` is known. */
export function withCurrency(type: Type, currency: Value | undefined): Type {
  if (type.kind !== 'number' || typeof currency !== 'string') return type;
  return { kind: 'number', ...inCurrency(currency, type.scale) };
}

function numberText(number: Decimal, type: Extract<Type, { kind: 'number' }>, region: Region) {
  const { scale, currency, shownAs } = type;
  const written = number.toString();
  if (shownAs) return fieldText(written, { type: shownAs, scale }, withWords(region));
  if (!currency && scale === 0 && number.places === 0) return written;
  // In running text a number may be a year or a code, so only amounts are grouped.
  return formatNumber(written, type, region, { useGrouping: currency ? 'auto' : false });
}

/** The value of an expression, other than a record, within a title, a message or a mail. */
export function displayText(value: Value, type: Type, region: Region): string {
  if (value instanceof Decimal && type.kind === 'number') return numberText(value, type, region);
  if (typeof value === 'boolean') return withWords(region)[value ? 'yes' : 'no'].toLowerCase();
  if (typeof value !== 'string') return plainText(value, type);
  if (type.kind === 'text')
    return type.options?.find((option) => option.value === value)?.label ?? value;
  if (type.kind === 'date') return formatDate(value, region);
  if (type.kind === 'time') return formatTimeOfDay(value, region);
  return type.kind === 'datetime' ? formatTime(value, region) : value;
}
