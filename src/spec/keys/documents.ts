import { anything, scalar } from '../yaml/scalars.ts';
import { named, optional, record, required } from '../yaml/shape.ts';
import { definitions, described, someReferences, template } from './common.ts';

const moment = scalar('`=` and an expression');

export const calendarEvent = record({
  start: required(moment, 'When the event begins: = and a date or a time.'),
  end: optional(moment, 'When it ends: = and a time, or its last day.'),
  summary: required(template, 'What the event is called: text with {{ }}.'),
  location: optional(template, 'Where it takes place: text with {{ }}.'),
});

export const document = record({
  ...described,
  name: optional(template, "The file's name: text with {{ }}. The default is the record's title."),
  template: optional(scalar('a path'), 'A Typst file, by its path from this folder.'),
  values: optional(
    named(anything),
    'What the PDF shows: a map from names to values. One that starts with = is an expression.',
  ),
  qr: optional(
    named(scalar('text, or `=` and an expression')),
    'QR codes: a map from names to their text.',
  ),
  calendar: optional(calendarEvent, 'Makes it an iCalendar event, in place of a PDF.'),
  keptOn: optional(someReferences, 'The transition whose first run fixes the document for good.'),
});

export const documents = definitions('camelCase', document);
