import { BoundedCache } from '../memo.ts';

// How numbers, dates and durations are written for people, on the server and in the
// browser alike. Values come as the API writes them.

/** The application's locale, and the zone that times are shown in. The server's are never used. */
export interface Region {
  locale: string;
  timezone: string;
  /** Set if readers expect times in their own zones, so that a text for all of them names its zone. */
  times?: 'viewer';
  /** In a browser: the viewer's zone or the application's, whichever `timezone` is not. */
  otherZone?: string;
}

/** A region with the words that `Intl` does not have. */
export interface WordedRegion extends Region {
  yes: string;
  no: string;
}

/** Intl shows at most this many places. */
const MOST_PLACES = 20;

const numberFormats = new BoundedCache<string, Intl.NumberFormat>(100);
const dateFormats = new BoundedCache<string, Intl.DateTimeFormat>(100);

// Latin digits and the Gregorian calendar, so that whatever is shown can be typed back.
export function numberFormat({ locale }: Region, options: Intl.NumberFormatOptions = {}) {
  return numberFormats.get(
    `${locale} ${JSON.stringify(options)}`,
    () => new Intl.NumberFormat(locale, { numberingSystem: 'latn', ...options }),
  );
}

export function dateFormat({ locale, timezone }: Region, options: Intl.DateTimeFormatOptions) {
  const fixed = { numberingSystem: 'latn', calendar: 'gregory', timeZone: timezone };
  return dateFormats.get(
    `${locale} ${timezone} ${JSON.stringify(options)}`,
    () => new Intl.DateTimeFormat(locale, { ...fixed, ...options }),
  );
}

export interface NumberStyle {
  /** The least number of places shown. */
  scale?: number;
  currency?: string;
  /** The number identifies something, so its digits are not grouped. */
  unique?: boolean;
}

/** How to show an amount whose currency comes from a field: yen get no places that they lack. */
export function inCurrency(currency: string, scale = 0): { currency: string; scale: number } {
  const format = numberFormat({ locale: 'en', timezone: 'UTC' }, { style: 'currency', currency });
  return { currency, scale: Math.min(scale, format.resolvedOptions().minimumFractionDigits ?? 0) };
}

/** The value stays text all the way, and no digit is rounded off. */
export function formatNumber(
  number: string,
  { scale, currency, unique }: NumberStyle,
  region: Region,
  options?: Intl.NumberFormatOptions,
): string {
  return numberFormat(region, {
    ...(currency && { style: 'currency', currency }),
    minimumFractionDigits: Math.min(scale ?? 0, MOST_PLACES),
    maximumFractionDigits: MOST_PLACES,
    // A short whole number may be a year.
    useGrouping: unique ? false : scale === undefined ? 'min2' : true,
    ...options,
  }).format(number as Intl.StringNumericLiteral);
}

/** A date has no zone: it is placed in UTC and read back in UTC. */
export function formatDate(
  day: string,
  region: Region,
  options: Intl.DateTimeFormatOptions = { dateStyle: 'medium' },
): string {
  const moment = new Date(`${day}T00:00:00Z`);
  return Number.isNaN(moment.getTime())
    ? day
    : dateFormat(region, { ...options, timeZone: 'UTC' }).format(moment);
}

function zoneAt(moment: Date, region: Region, options: Intl.DateTimeFormatOptions) {
  const parts = dateFormat(region, options).formatToParts(moment);
  return parts.find(({ type }) => type === 'timeZoneName')?.value;
}

/** The name of the zone, if a reader might take the time for another zone's. */
export function zoneToName(moment: Date, region: Region): string | undefined {
  const offsetIn = (timeZone: string) =>
    zoneAt(moment, region, { timeZone, timeZoneName: 'longOffset' });
  const { timezone, otherZone, times } = region;
  const isInDoubt = otherZone
    ? otherZone !== timezone && offsetIn(otherZone) !== offsetIn(timezone)
    : times;
  return isInDoubt ? zoneAt(moment, region, { timeZoneName: 'short' }) : undefined;
}

export const SHOWN_TIME = { dateStyle: 'medium', timeStyle: 'short' } as const;

export function formatTime(
  time: string,
  region: Region,
  options: Intl.DateTimeFormatOptions = SHOWN_TIME,
): string {
  const moment = new Date(time);
  if (Number.isNaN(moment.getTime())) return time;
  const zone = (options.timeStyle ?? options.hour) && zoneToName(moment, region);
  return dateFormat(region, options).format(moment) + (zone ? ` ${zone}` : '');
}

export function formatTimeOfDay(time: string, region: Region): string {
  const moment = new Date(`1970-01-01T${time}Z`);
  return Number.isNaN(moment.getTime())
    ? time
    : dateFormat(region, { timeStyle: 'short', timeZone: 'UTC' }).format(moment);
}

const UNITS: Record<string, { name: string; ms: number }> = {
  d: { name: 'day', ms: 86_400_000 },
  h: { name: 'hour', ms: 3_600_000 },
  m: { name: 'minute', ms: 60_000 },
  s: { name: 'second', ms: 1000 },
  ms: { name: 'millisecond', ms: 1 },
};

function partsOf(duration: string) {
  return [...duration.matchAll(/(\d+)(ms|[dhms])/g)].flatMap(([, amount, symbol = '']) => {
    const unit = UNITS[symbol];
    return unit ? [{ ...unit, amount: Number(amount) }] : [];
  });
}

/** Seconds are left out once there is an hour or more. */
export function formatTimeSpan(duration: string, region: Region): string {
  const parts = partsOf(duration);
  const length = parts.reduce((sum, part) => sum + part.amount * part.ms, 0);
  const smallest = length >= 3_600_000 ? 60_000 : length >= 1000 ? 1000 : 1;
  const text = parts
    .filter((part) => part.ms >= smallest)
    .map(({ name, amount }) => numberFormat(region, { style: 'unit', unit: name }).format(amount))
    .join(' ');
  return duration.startsWith('-') ? `−${text}` : text;
}
