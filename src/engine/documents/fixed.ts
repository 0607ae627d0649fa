import type { JsonValue } from '../../core/api/records.ts';
import type { TypstTemplate } from '../../core/model/document.ts';
import type { DocumentKey } from '../../store/tables/documents.ts';

// A document is made in two steps. Fixing reads its values for one reader, and may be part of a
// write. Rendering turns what was fixed into a file, at any later time, and reads no record.

/** All that rendering needs. It is plain JSON. */
export type FixedDocument = {
  fileName: string;
  /** When it was fixed. */
  at: string;
  /** Set on a kept document, whose stored file stands in for a new rendering. */
  kept?: DocumentKey;
} & (FixedPdf | FixedCalendar);

export interface FixedPdf {
  kind: 'pdf';
  template?: TypstTemplate;
  data: PdfData;
}

export interface PdfData {
  /** As the API writes them. */
  values: JsonValue;
  /** The same lists and maps, with text for people in place of each value. */
  formatted: JsonValue;
  /** By path, such as `lines.amount`. */
  labels: Record<string, string>;
  /** The paths of the values that are numbers. */
  numbers: string[];
  qr: { name: string; label: string; text: string }[];
  about: { heading: string; name: string; application: string; color?: string; locale: string };
}

export interface FixedCalendar {
  kind: 'calendar';
  /** Null for a record without a start. */
  event: CalendarEvent | null;
}

export interface CalendarEvent {
  uid: string;
  sequence: number;
  /** When the record last changed. */
  changedAt: string;
  /** Dates or times. An end date is the event's last day. */
  start: string;
  end: string | null;
  summary: string;
  location?: string;
  url?: string;
}

export const eventUid = (record: string, name: string) => `${record}-${name}@ninefold`;
