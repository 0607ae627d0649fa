import type { RecordView } from '../../core/api/records.ts';
import { MINUTES_PER_DAY, minutesOf } from '../../core/values/time-of-day.ts';
import { addToDay, daysBetween, formatClock, formatDate, wallClock } from '../format/dates.ts';
import { t } from '../messages/catalogue.ts';

export interface Span {
  first: string;
  /** Inclusive. */
  last: string;
}

/** A record on a calendar. */
export interface Entry extends Span {
  record: RecordView;
  href: string;
  /** Minutes after the midnights that begin its first day and its last. */
  from: number;
  until: number;
  /** Its times as text. Absent if it is made of whole and half days. */
  clock?: { start: string; end?: string };
}

export const NOON = MINUTES_PER_DAY / 2;

function onClock(value: string, ofDate: number): [day: string, minutes: number] {
  if (!value.includes('T')) return [value, ofDate];
  const [day = '', time = ''] = wallClock(value).split('T');
  return [day, minutesOf(time)];
}

/** `start` and `end` are dates or times. An end before the start counts as none. */
export function placeInTime(start: string, end?: string | null): Omit<Entry, 'record' | 'href'> {
  const [first, from] = onClock(start, 0);
  let [last, until] = onClock(end ?? start, MINUTES_PER_DAY);
  // What ends at midnight takes nothing of the day that begins then.
  if (until === 0 && last > first) [last, until] = [addToDay(last, { days: -1 }), MINUTES_PER_DAY];
  const isPoint = last < first || (last === first && until <= from);
  if (isPoint) [last, until] = onClock(start, MINUTES_PER_DAY);
  const isInHalfDays = from % NOON === 0 && until % NOON === 0 && (last > first || until > from);
  if (isInHalfDays) return { first, last, from, until };
  const shown = (value?: string | null) => (value?.includes('T') ? formatClock(value) : undefined);
  return {
    first,
    last,
    from,
    until,
    clock: { start: shown(start) ?? '', end: isPoint ? undefined : shown(end) },
  };
}

export function spanText({ first, last, from, until, clock }: Entry): string {
  const short = (day: string) =>
    formatDate(day, { weekday: 'short', day: 'numeric', month: 'short' });
  const start = clock ? clock.start : from === NOON && t.calendar.fromNoon;
  const end = clock ? clock.end : until === NOON && t.calendar.untilNoon;
  const joined = (...parts: unknown[]) => parts.filter(Boolean).join(', ');
  if (first !== last) return `${joined(short(first), start)} – ${joined(short(last), end)}`;
  return joined(short(first), [start, end].filter(Boolean).join(' – '));
}

/** Gives each the first lane that is free for all of it. They come in the order of their starts. */
function inLanes<Placed extends { from: number; to: number }>(all: Placed[]) {
  const busyUntil: number[] = [];
  return all.map((placed) => {
    const free = busyUntil.findIndex((end) => end < placed.from);
    const lane = free < 0 ? busyUntil.length : free;
    busyUntil[lane] = placed.to;
    return { ...placed, lane };
  });
}

/** Clips spans to the days from `first` on, and gives each a lane. */
export function layOutWeek<Item extends Span>(first: string, items: Item[], days = 7) {
  const clipped = items
    .map((item) => ({
      item,
      from: Math.max(daysBetween(first, item.first), 0),
      to: Math.min(daysBetween(first, item.last), days - 1),
    }))
    .filter(({ from, to }) => from <= to);
  return inLanes(clipped.toSorted((a, b) => a.from - b.from || b.to - a.to));
}

/** Anything shorter would be too small to read or to tap. */
const SHORTEST_MINUTES = 30;

/** The minutes that each entry takes of a day. Those that overlap share its width, in `lanes` parts. */
export function layOutDay(day: string, entries: Entry[]) {
  const clipped = entries
    .filter(({ first, last }) => first <= day && day <= last)
    .map((item) => {
      const from = Math.min(item.first === day ? item.from : 0, MINUTES_PER_DAY - SHORTEST_MINUTES);
      const until = item.last === day ? item.until : MINUTES_PER_DAY;
      return { item, from, to: Math.max(until, from + SHORTEST_MINUTES) - 1 };
    });
  const runs: (typeof clipped)[] = [];
  for (const placed of clipped.toSorted((a, b) => a.from - b.from)) {
    const run = runs.at(-1);
    if (run?.some(({ to }) => to >= placed.from)) run.push(placed);
    else runs.push([placed]);
  }
  return runs.map(inLanes).flatMap((run) => {
    const lanes = Math.max(...run.map(({ lane }) => lane)) + 1;
    return run.map((placed) => ({ ...placed, lanes }));
  });
}
