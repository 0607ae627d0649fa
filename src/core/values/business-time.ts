import { spend } from '../budget.ts';
import { memoize } from '../memo.ts';
import type { Calendar } from '../model/model.ts';
import { DAY } from './duration.ts';
import {
  dateAt,
  dayNumber,
  FIRST_DAY,
  instantOf,
  LAST_DAY,
  timeAt,
  wallClock,
  weekdayAt,
} from './time.ts';

/** Business time is added up day by day; over more days than this it is null. */
export const LONGEST_BUSINESS_SPAN = 3660;

/** Each day's opening hours are looked up in the time zone. */
const STEPS_PER_DAY = 50;

/** Holidays that fall on a workday, as day numbers. */
const daysOff = memoize(
  (calendar: Calendar) =>
    new Set(
      calendar.holidays.map(dayNumber).filter((day) => calendar.workdays.includes(weekdayAt(day))),
    ),
);

/** How many business days there are from 0001-01-01, a Monday, up to and including `day`. */
function countThrough(day: number, calendar: Calendar): number {
  const days = day - FIRST_DAY + 1;
  let count = Math.floor(days / 7) * calendar.workdays.length;
  for (const weekday of calendar.workdays) if (weekday <= days % 7) count++;
  for (const holiday of daysOff(calendar)) if (holiday <= day) count--;
  return count;
}

export function businessDaysBetween(from: string, to: string, calendar: Calendar): number {
  return countThrough(dayNumber(to), calendar) - countThrough(dayNumber(from), calendar);
}

export function addBusinessDays(date: string, days: number, calendar: Calendar): string | null {
  if (days === 0) return date;
  const start = dayNumber(date);
  const wanted =
    days > 0 ? countThrough(start, calendar) + days : countThrough(start - 1, calendar) + days + 1;
  if (wanted < 1) return null;
  let [low, high] = [FIRST_DAY, LAST_DAY + 1];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (countThrough(middle, calendar) >= wanted) high = middle;
    else low = middle + 1;
  }
  return dateAt(low);
}

/** The instants at which a business day opens and closes. */
function openingHours(day: number, calendar: Calendar): [number, number] | undefined {
  spend(STEPS_PER_DAY);
  if (!calendar.workdays.includes(weekdayAt(day)) || daysOff(calendar).has(day)) return undefined;
  const at = (minutes: number) => instantOf(day * DAY + minutes * 60_000, calendar.timezone);
  return [at(calendar.hours.open), at(calendar.hours.close)];
}

const localDay = (time: string, calendar: Calendar) =>
  Math.floor(wallClock(time, calendar.timezone) / DAY);

export function businessTimeBetween(from: string, to: string, calendar: Calendar): number | null {
  const [earlier, later] = from <= to ? [from, to] : [to, from];
  const [first, last] = [localDay(earlier, calendar), localDay(later, calendar)];
  if (last - first > LONGEST_BUSINESS_SPAN) return null;
  const [start, end] = [Date.parse(earlier), Date.parse(later)];
  let total = 0;
  for (let day = first; day <= last; day++) {
    const hours = openingHours(day, calendar);
    if (hours) total += Math.max(0, Math.min(hours[1], end) - Math.max(hours[0], start));
  }
  return from <= to ? total : 0 - total;
}

export function addBusinessTime(time: string, duration: number, calendar: Calendar): string | null {
  if (duration === 0) return time;
  const [start, first, step] = [Date.parse(time), localDay(time, calendar), Math.sign(duration)];
  let remaining = Math.abs(duration);
  for (let days = 0; days <= LONGEST_BUSINESS_SPAN; days++) {
    const hours = openingHours(first + days * step, calendar);
    if (!hours) continue;
    const entry = step > 0 ? Math.max(hours[0], start) : Math.min(hours[1], start);
    const available = Math.max(0, step > 0 ? hours[1] - entry : entry - hours[0]);
    if (remaining <= available) return timeAt(entry + remaining * step);
    remaining -= available;
  }
  return null;
}
