import type { Expression, Template } from '../expression/tree.ts';
import { byKind } from '../kinds.ts';
import type { Payload } from './call.ts';
import { findNamed, type Model, type Named } from './model.ts';

/** A file that is made from a record. Scope: `record`, `now`, `today`. */
export type Document = PdfDocument | CalendarDocument;

interface Common extends Named {
  /** The extension is added where it is missing. */
  fileName: Template;
  /** The first of these transitions to run fixes the document. */
  keptOn?: string[];
}

export interface PdfDocument extends Common {
  kind: 'pdf';
  heading: string;
  /** Absent for the default layout. */
  template?: TypstTemplate;
  /** Always a map. Lines are spelled out cell by cell, so no leaf is a row. */
  values: Payload;
  /** One for each key in `values`, at any depth. */
  captions: Caption[];
  qr: { name: string; label: string; value: Expression }[];
}

export interface Caption {
  /** Keys between dots, such as `lines.amount`. */
  path: string;
  label: string;
  isNumber: boolean;
}

export interface TypstTemplate {
  path: string;
  /**
   * The template and the files that it names, by path from the application's folder. Like the
   * model's own `sources`, they are no part of the revision.
   */
  sources: { path: string; base64: string }[];
}

export interface CalendarDocument extends Common {
  kind: 'calendar';
  /** Both are dates, or both are times. An end date is the event's last day. */
  start: Expression;
  end?: Expression;
  summary: Template;
  location?: Template;
}

export const DOCUMENT_FORMATS = {
  pdf: { extension: '.pdf', type: 'application/pdf', name: 'PDF' },
  calendar: { extension: '.ics', type: 'text/calendar; charset=utf-8', name: 'iCalendar' },
} as const satisfies Record<Document['kind'], object>;

export const findDocument = ({ entities }: Model, entity: string, name: string) =>
  findNamed(findNamed(entities, entity)?.documents ?? [], name);

export const typstTemplateOf = (document?: Document) =>
  document?.kind === 'pdf' ? document.template : undefined;

export const expressionsIn = (template: Template = []) =>
  template.filter((part) => typeof part !== 'string');

/** A payload's expressions as they are written, in written order. */
function leavesOf(payload: Payload): Expression[] {
  if ('value' in payload) return [payload.value];
  if ('each' in payload) return [payload.each, ...leavesOf(payload.values)];
  return ('list' in payload ? payload.list : payload.entries.map(({ value }) => value)).flatMap(
    leavesOf,
  );
}

const contentOf = byKind<Document, Expression[]>({
  pdf: ({ values, qr }) => [...leavesOf(values), ...qr.map(({ value }) => value)],
  calendar: ({ start, end, summary, location }) => [
    start,
    ...(end ? [end] : []),
    ...expressionsIn(summary),
    ...expressionsIn(location),
  ],
});

export const expressionsOfDocument = (document: Document) => [
  ...expressionsIn(document.fileName),
  ...contentOf(document),
];

const asPayload = (expressions: Expression[]) => expressions.map((value) => ({ value }));

/** All that a document shows, with each `each` still around the values that it repeats. */
export const payloadOfDocument = byKind<Document, Payload>({
  pdf: ({ fileName, values, qr }) => ({
    list: [values, ...asPayload([...expressionsIn(fileName), ...qr.map(({ value }) => value)])],
  }),
  calendar: (document) => ({ list: asPayload(expressionsOfDocument(document)) }),
});
