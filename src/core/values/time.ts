// The functions are taken one by one, since the whole of Temporal would add 20 kB to each page.
import * as PlainDate from 'temporal-polyfill/fns/PlainDate';
import * as ZonedDateTime from 'temporal-polyfill/fns/ZonedDateTime';
import { BoundedCache } from '../memo.ts';
import { DAY } from './duration.ts';

// A date is `YYYY-MM-DD` and a time is UTC with milliseconds, so that both compare as text.
// Whatever falls outside the years 1 to 9999 is null.
const FIRST = Date.parse('0001-01-01T00:00:00Z');
const END = Date.parse('9999-12-31T00:00:00Z') + DAY;

export const FIRST_DAY = FIRST / DAY;
export const LAST_DAY = END / DAY - 1;

const latest = { milliseconds: Number.NaN, text: '' };

/** A busy server asks for the same instant many times over, and writing one out is slow. */
export function timeText(milliseconds: number): string {
  if (milliseconds !== latest.milliseconds)
    Object.assign(latest, { milliseconds, text: new Date(milliseconds).toISOString() });
  return latest.text;
}

export function timeAt(milliseconds: number): string | null {
  return milliseconds >= FIRST && milliseconds < END ? timeText(milliseconds) : null;
}

/** Days since 1970-01-01. */
export function dayNumber(date: string): number {
  return Date.parse(date) / DAY;
}

const dates = new BoundedCache<number, string | null>(20_000);

export function dateAt(day: number): string | null {
  return dates.get(day, () => timeAt(day * DAY)?.slice(0, 10) ?? null);
}

const DAYS_OF_MONTH = Array.from({ length: 31 }, (_, index) => String(index + 1).padStart(2, '0'));
const DAYS_IN_EVERY_MONTH = 28;

/** `count` days in a row. Writing a date out is slow, so it is only done around the turn of a month. */
export function datesFrom(first: number, count: number): string[] {
  const run: string[] = [];
  while (run.length < count) {
    const date = dateAt(first + run.length) as string;
    const [month, day] = [date.slice(0, 8), Number(date.slice(8))];
    run.push(date);
    for (let next = day; next < DAYS_IN_EVERY_MONTH && run.length < count; next++)
      run.push(month + DAYS_OF_MONTH[next]);
  }
  return run;
}

/** Monday is 1. */
export function weekdayAt(day: number): number {
  return ((((day + 3) % 7) + 7) % 7) + 1;
}

export function parseDate(text: string): string | undefined {
  return /^\d{4}-\d\d-\d\d$/.test(text) && dateAt(dayNumber(text)) === text ? text : undefined;
}

const RFC_3339 =
  /^(\d{4}-\d\d-\d\d)[T ]((?:[01]\d|2[0-3]):\d\d)(:\d\d(?:\.\d{1,9})?)?(Z|[+-]\d\d:\d\d)$/;

/** A time must state its offset; digits beyond milliseconds are dropped. */
export function parseTime(text: string): string | undefined {
  const [, date = '', minutes, seconds = ':00', offset] = RFC_3339.exec(text.toUpperCase()) ?? [];
  if (!parseDate(date)) return undefined;
  return timeAt(Date.parse(`${date}T${minutes}${seconds.slice(0, 7)}${offset}`)) ?? undefined;
}

export function addMonths(date: string, months: number): string | null {
  if (Math.abs(months) > 120_000) return null;
  const [year = 0, month = 0, day = 0] = date.split('-').map(Number);
  const moved = PlainDate.addMonths(PlainDate.create(year, month, day), months);
  return parseDate(PlainDate.toString(moved)) ?? null;
}

const offsets = new BoundedCache<string, number>(20_000);

function exactOffset(milliseconds: number, zone: string): number {
  const zoned = ZonedDateTime.create(BigInt(milliseconds) * 1_000_000n, zone);
  return ZonedDateTime.offsetNanoseconds(zoned) / 1e6;
}

/** Looking up a zone is slow, so it is done once a day, except on the days when clocks change. */
function offsetAt(milliseconds: number, zone: string): number {
  if (zone === 'UTC') return 0;
  const day = Math.floor(milliseconds / DAY);
  const atStartOf = (start: number) =>
    offsets.get(`${zone} ${start}`, () => exactOffset(start * DAY, zone));
  const offset = atStartOf(day);
  return offset === atStartOf(day + 1) ? offset : exactOffset(milliseconds, zone);
}

/** What a clock in the zone shows, counted as if it were UTC. */
export function wallClock(time: string, zone: string): number {
  const milliseconds = Date.parse(time);
  return milliseconds + offsetAt(milliseconds, zone);
}

/** A reading that clocks skip or repeat gives the later of its two instants, as in PostgreSQL. */
export function instantOf(wall: number, zone: string): number {
  const byNewOffset = wall - offsetAt(wall + DAY, zone);
  if (byNewOffset + offsetAt(byNewOffset, zone) === wall) return byNewOffset;
  return wall - offsetAt(wall - DAY, zone);
}

export function dateOfInstant(milliseconds: number, zone: string): string | null {
  return dateAt(Math.floor((milliseconds + offsetAt(milliseconds, zone)) / DAY));
}

export function dateIn(time: string, zone: string): string | null {
  return dateOfInstant(Date.parse(time), zone);
}

export function startOfDay(date: string, zone: string): string | null {
  return timeAt(instantOf(Date.parse(date), zone));
}

/** Moves a time to another date and keeps what the clock shows. */
export function onDate(
  time: string,
  zone: string,
  move: (date: string) => string | null,
): string | null {
  const from = dateIn(time, zone);
  const to = from && move(from);
  if (!from || !to) return null;
  if (to === from) return time;
  return timeAt(instantOf(wallClock(time, zone) + Date.parse(to) - Date.parse(from), zone));
}
