import * as localized from '../../core/values/localized.ts';
import * as calendar from '../../core/values/time.ts';
import { hasTimeOfDay, parseWrittenDate } from '../../core/values/written-date.ts';
import { region } from './region.ts';
import { readAsShown } from './shown-date.ts';

const NUMERIC_DATE = { year: 'numeric', month: '2-digit', day: '2-digit' } as const;

export const formatDate = (day: string, options?: Intl.DateTimeFormatOptions) =>
  localized.formatDate(day, region, options);

export const formatTime = (time: string, options?: Intl.DateTimeFormatOptions) =>
  localized.formatTime(time, region, options);

/** The hour and the minute, without a zone. */
export const formatClock = (time: string) =>
  localized.dateFormat(region, { timeStyle: 'short' }).format(new Date(time));

export const zoneToName = (time: string) => localized.zoneToName(new Date(time), region);

const RELATIVE_UNITS = [
  ['year', 365 * 86_400],
  ['month', 30 * 86_400],
  ['day', 86_400],
  ['hour', 3_600],
  ['minute', 60],
] as const;

export function formatRelative(time: string, now = Date.now()): string {
  const seconds = (Date.parse(time) - now) / 1000;
  const unit = RELATIVE_UNITS.find(([, length]) => Math.abs(seconds) >= length);
  const format = new Intl.RelativeTimeFormat(region.locale, { numeric: unit ? 'always' : 'auto' });
  return unit ? format.format(Math.round(seconds / unit[1]), unit[0]) : format.format(0, 'second');
}

/** `2026-01-31T09:30` on the clock that times are shown by. */
export function wallClock(time: string): string {
  return new Date(calendar.wallClock(time, region.timezone)).toISOString().slice(0, 16);
}

export function fromWallClock(local: string): string {
  return new Date(calendar.instantOf(Date.parse(`${local}Z`), region.timezone)).toISOString();
}

/** The day of a date or a time. */
export function dayOf(value: string): string {
  return value.includes('T') ? wallClock(value).slice(0, 10) : value;
}

export function today(): string {
  return dayOf(new Date().toISOString());
}

function typedParts(): Intl.DateTimeFormatPart[] {
  return localized.dateFormat(region, NUMERIC_DATE).formatToParts(0);
}

/** Such as `dd/mm/yyyy`, given the letters for each part. */
export function datePattern(letters: Record<string, string>): string {
  return typedParts()
    .map((part) => letters[part.type] ?? part.value)
    .join('');
}

export function dateForTyping(day: string): string {
  const [year = '', month = '', date = ''] = day.split('-');
  return datePattern({ year, month, day: date });
}

export function timeForTyping(time: string): string {
  const [day = '', clock] = wallClock(time).split('T');
  return `${dateForTyping(day)} ${clock}`;
}

/** Reads the locale's order, or `YYYY-MM-DD`. A missing year is this one. */
function readTyped(typed: string) {
  const first = typedParts().find(({ type }) => type in NUMERIC_DATE)?.type;
  const order = first === 'day' ? 'dmy' : first === 'month' ? 'mdy' : 'ymd';
  const written = parseWrittenDate(typed, Number(today().slice(0, 4)), order);
  const day = order === 'dmy' ? written?.dmy : written?.mdy;
  return written && day ? { ...written, day } : undefined;
}

export function parseDate(typed: string): string | null {
  const shown = readAsShown(typed, false);
  if (shown) return shown.slice(0, 10);
  const read = readTyped(typed);
  return read && !hasTimeOfDay(read) ? read.day : null;
}

/** A time may be followed by the name of the zone that it is shown in, and by that of no other. */
function readShownTime(typed: string): string | undefined {
  const words = typed.trim().split(/\s+/);
  const readings = [0, 1, 2].flatMap((count) => {
    const local = readAsShown(words.slice(0, words.length - count).join(' '), true);
    const time = local && fromWallClock(local);
    const zone = words.slice(words.length - count).join(' ');
    return time && (count === 0 || zone === zoneToName(time)?.replace(/\s+/g, ' ')) ? time : [];
  });
  return readings[0];
}

export function parseTime(typed: string): string | null {
  const shown = readShownTime(typed);
  if (shown) return shown;
  const read = readTyped(typed);
  if (!read?.time) return null;
  const local = `${read.day}T${read.time}`;
  return read.offset ? (calendar.parseTime(local + read.offset) ?? null) : fromWallClock(local);
}

/** It stays where it is rather than leave the years 1 to 9999. */
export function addToDay(day: string, { days = 0, months = 0 }): string {
  const moved = months === 0 ? day : (calendar.addMonths(day, months) ?? day);
  return calendar.dateAt(calendar.dayNumber(moved) + days) ?? day;
}

export function daysBetween(earlier: string, later: string): number {
  return (Date.parse(later) - Date.parse(earlier)) / 86_400_000;
}

/** Weeks start on Monday, as they do in totals and in expressions. */
export function startOfWeek(day: string): string {
  return addToDay(day, { days: 1 - calendar.weekdayAt(calendar.dayNumber(day)) });
}

export const daysOfWeek = (monday: string) =>
  Array.from({ length: 7 }, (_, days) => addToDay(monday, { days }));

/** The Mondays of the weeks that touch a month. */
export function weeksOf(month: string): string[] {
  const first = startOfWeek(`${month}-01`);
  const length = daysBetween(first, addToDay(`${month}-01`, { months: 1 }));
  return Array.from({ length: Math.ceil(length / 7) }, (_, week) =>
    addToDay(first, { days: week * 7 }),
  );
}
