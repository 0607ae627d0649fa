import type { Type } from '../expression/tree.ts';
import { BoundedCache } from '../memo.ts';
import type { Purpose } from '../model/model.ts';
import { Decimal } from './decimal.ts';
import { formatDuration } from './duration.ts';
import { identity, type Value } from './value.ts';

const numberFormats = new BoundedCache<string, Intl.NumberFormat>(100);
const dateFormats = new BoundedCache<string, Intl.DateTimeFormat>(100);

/** Intl shows at most this many places. */
const MOST_PLACES = 20;

/** A single value for a program to read. */
export function plainText(value: Value, type: Type): string {
  if (value instanceof Decimal) return value.toString(type.kind === 'number' ? type.scale : 0);
  return typeof value === 'number' ? formatDuration(value) : String(identity(value) ?? '');
}

function formatNumber(
  number: Decimal,
  scale: number,
  currency: string | undefined,
  locale: string,
): string {
  if (!currency && scale === 0 && number.places === 0) return number.toString();
  const places = Math.min(scale, MOST_PLACES);
  const format = numberFormats.get(`${locale} ${currency} ${places}`, () => {
    const digits = { minimumFractionDigits: places, maximumFractionDigits: MOST_PLACES };
    return new Intl.NumberFormat(
      locale,
      currency ? { ...digits, style: 'currency', currency } : { ...digits, useGrouping: false },
    );
  });
  // Given text, Intl keeps every digit.
  return format.format(number.toString() as `${number}`);
}

/** A single value other than a record, for a person to read. */
export function displayText(value: Value, type: Type, { locale, timezone }: Purpose): string {
  if (value instanceof Decimal && type.kind === 'number')
    return formatNumber(value, type.scale, type.currency, locale);
  if (typeof value !== 'string') return plainText(value, type);
  if (type.kind === 'text')
    return type.options?.find((option) => option.value === value)?.label ?? value;
  if (type.kind !== 'date' && type.kind !== 'datetime') return value;
  const options =
    type.kind === 'date'
      ? { timeZone: 'UTC' }
      : { timeZone: timezone, timeStyle: 'short' as const };
  return dateFormats
    .get(
      `${locale} ${timezone} ${type.kind}`,
      () => new Intl.DateTimeFormat(locale, { dateStyle: 'medium', ...options }),
    )
    .format(new Date(value));
}
