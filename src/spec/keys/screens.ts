import type { ScreenKind } from '../../core/model/screen-kinds.ts';
import { oneOf, scalar, text } from '../yaml/scalars.ts';
import { type Key, list, named, nonEmpty, optional, record, required } from '../yaml/shape.ts';
import { allow, expression, reference, references, someReferences, template } from './common.ts';
import { endpoint } from './endpoints.ts';

const entity = required(reference, 'The entity whose records it shows.');
const where = optional(expression, 'Which records, of those that the viewer may read.');
const measure = scalar('a measure such as `count` or `sum(total)`');

export const table = record({
  entity,
  where,
  columns: optional(someReferences, 'The fields to show, in order.'),
  sort: optional(references, 'Fields to sort by, as in -total,purpose. A minus means descending.'),
  filters: optional(references, 'Fields offered as quick filters.'),
  totals: optional(list(measure), 'Figures under the table: a field for its sum, or a measure.'),
});

export const board = record({
  entity,
  where,
  by: optional(reference, 'What the columns are: state (the default) or a choice field.'),
  show: optional(references, 'The fields on each card.'),
});

export const calendar = record({
  entity,
  where,
  start: required(reference, 'The date or datetime field where an entry starts.'),
  end: optional(reference, 'The field where it ends, inclusive.'),
});

export const recordPage = record({
  entity,
  sections: optional(named(someReferences), 'A map from section title to its fields.'),
});

export const form = record({
  entity,
  fields: optional(someReferences, 'The fields to ask for, in order.'),
  done: optional(template, 'Text with {{ }}, shown once the form is sent.'),
});

export const tile = record({
  title: optional(text, 'The heading of the tile.'),
  entity,
  where,
  measure: optional(
    measure,
    'count (the default), or sum, avg, min or max of a field: sum(total).',
  ),
  by: optional(reference, 'The field to group by.'),
  per: optional(oneOf(['day', 'week', 'month']), 'The period, when grouping by a date.'),
  chart: optional(oneOf(['number', 'bar', 'line']), 'How it is drawn.'),
});

const kinds = {
  table: optional(table, 'Records in rows.'),
  board: optional(board, 'Records as cards in columns.'),
  calendar: optional(calendar, 'Records on their dates.'),
  record: optional(recordPage, 'One record. The route ends in /:id.'),
  form: optional(form, 'A form that creates a record.'),
  dashboard: optional(nonEmpty(list(tile)), 'A list of tiles with figures and charts.'),
  page: optional(text, 'A page of Markdown.'),
} satisfies Record<ScreenKind, Key<unknown>>;

export const screen = record({
  title: optional(text, 'The heading, and the name in the navigation.'),
  for: optional(someReferences, 'The roles that see it. The default is all who may read it.'),
  ...kinds,
  endpoint: optional(endpoint, 'A route for other systems, in place of a page.'),
  allow,
});
