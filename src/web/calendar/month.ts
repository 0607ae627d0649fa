import { addToDay, daysBetween } from '../format/dates.ts';

export interface Span {
  first: string;
  /** Inclusive. */
  last: string;
}

/** The first days of the weeks that touch a month. Monday is 1. */
export function weeksOf(month: string, firstWeekday: number): string[] {
  const first = `${month}-01`;
  const lead = (new Date(`${first}T00:00:00Z`).getUTCDay() - firstWeekday + 7) % 7;
  const length = daysBetween(first, addToDay(first, { months: 1 }));
  return Array.from({ length: Math.ceil((lead + length) / 7) }, (_, week) =>
    addToDay(first, { days: week * 7 - lead }),
  );
}

/** Clips spans to a week, and gives each the first lane that is free on all its days. */
export function layOutWeek<Item extends Span>(monday: string, items: Item[]) {
  const busyUntil: number[] = [];
  return items
    .map((item) => ({
      item,
      from: Math.max(daysBetween(monday, item.first), 0),
      to: Math.min(daysBetween(monday, item.last), 6),
    }))
    .filter(({ from, to }) => from <= to)
    .toSorted((a, b) => a.from - b.from || b.to - a.to)
    .map((placed) => {
      const free = busyUntil.findIndex((day) => day < placed.from);
      const lane = free < 0 ? busyUntil.length : free;
      busyUntil[lane] = placed.to;
      return { ...placed, lane };
    });
}

export function firstWeekday(locale: string): number {
  const known: Intl.Locale & { getWeekInfo?: () => { firstDay: number } } = new Intl.Locale(locale);
  return known.getWeekInfo?.().firstDay ?? 1;
}
