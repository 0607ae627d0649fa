import ical from 'ical-generator';
import { DAY } from '../../core/values/duration.ts';
import type { CalendarEvent } from '../../engine/documents/fixed.ts';

/** No control character but a line break may stand in iCalendar text. */
const plain = (text: string) => text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n]/gu, ' ');

const isDate = (moment: string) => !moment.includes('T');

/** In iCalendar, whole days end when the next one begins. An end before the start is left out. */
function endOf({ start, end }: CalendarEvent): Date | undefined {
  const last = end && Date.parse(end) > Date.parse(start) ? end : undefined;
  if (isDate(start)) return new Date(Date.parse((last ?? start).slice(0, 10)) + DAY);
  return last ? new Date(last) : undefined;
}

/** An iCalendar file. Times are in UTC, which every calendar shows in its owner's zone. */
export function calendarFile(events: CalendarEvent[], name?: string): Buffer {
  const calendar = ical({ prodId: '//Ninefold//Ninefold//EN', name });
  for (const event of events) {
    calendar.createEvent({
      id: event.uid,
      sequence: event.sequence,
      stamp: new Date(event.changedAt),
      allDay: isDate(event.start),
      start: new Date(event.start),
      end: endOf(event),
      summary: plain(event.summary),
      location: event.location ? plain(event.location) : undefined,
      url: event.url,
    });
  }
  return Buffer.from(`${calendar.toString()}\r\n`);
}
