import type { Block } from '../../../core/api/handbook.ts';
import { DATE } from '../../../core/expression/types.ts';
import { displayText } from '../../../core/values/format.ts';
import { type Book, fill, paragraphs } from '../book.ts';

const clock = (minutes: number) =>
  [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');

export function purposeBlocks(book: Book): Block[] {
  const { purpose } = book.model;
  const words = book.words.purpose;
  const { name, summary, audience, timezone, hours, workdays, holidays } = purpose;
  const weekday = new Intl.DateTimeFormat(book.words.language, {
    weekday: 'long',
    timeZone: 'UTC',
  });
  // 1 January 2024 was a Monday.
  const days = workdays.map((day) => weekday.format(Date.UTC(2024, 0, day)));
  const dates = holidays.map((date) => displayText(date, DATE, purpose).replaceAll(' ', '\u00a0'));
  return paragraphs(
    summary ?? name,
    audience && fill(words.audience, audience),
    fill(words.calendar, timezone, clock(hours.open), clock(hours.close), book.list(days)),
    purpose.times && words.viewerTimes,
    dates.length > 0 && fill(words.holidays, dates.join('; ')),
  );
}
