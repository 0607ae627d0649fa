import { CALENDAR_VIEWS } from '../../core/model/screen.ts';
import type { ScreenKind } from '../../core/model/screen-kinds.ts';
import { boolean, oneOf, parsed, scalar, text } from '../yaml/scalars.ts';
import { type Key, list, named, nonEmpty, optional, record, required } from '../yaml/shape.ts';
import {
  allow,
  assignments,
  expression,
  reference,
  references,
  someReferences,
  template,
} from './common.ts';
import { endpoint } from './endpoints.ts';

const entity = required(reference, 'The entity whose records it shows.');
const where = optional(expression, 'Which records, of those that the viewer may read.');
const measure = scalar('a measure such as `count` or `sum(total)`');

const sort = optional(
  references,
  'Fields to sort by, as in -total,purpose. A minus means descending.',
);
const show = optional(references, 'The fields on each card.');

const origin = parsed('origins such as `https://example.com`', (written) => {
  const isOrigin = /^https?:\/\/(\*\.)?[a-z\d]+([.-]+[a-z\d]+)*(:\d{1,5})?\/?$/i.test(written);
  return isOrigin ? written.toLowerCase().replace(/\/$/, '') : undefined;
});

export const table = record({
  entity,
  where,
  columns: optional(someReferences, 'The fields to show, in order.'),
  sort,
  groupBy: optional(
    reference,
    'The field whose values divide the rows, each group with its totals.',
  ),
  filters: optional(references, 'Fields offered as quick filters.'),
  totals: optional(list(measure), 'Figures under the table: a field for its sum, or a measure.'),
});

export const board = record({
  entity,
  where,
  by: optional(reference, 'What the columns are: state (the default), a choice or a ref.'),
  order: optional(references, "Where by is a ref: the target's fields that sort the columns."),
  show,
});

export const cards = record({
  entity,
  where,
  sort,
  image: optional(reference, 'The file field whose picture heads each card.'),
  show,
});

export const calendar = record({
  entity,
  where,
  start: required(reference, 'The date or datetime field where an entry starts.'),
  end: optional(reference, 'The field where it ends, inclusive.'),
  view: optional(oneOf(CALENDAR_VIEWS), 'How much it shows at first. The default is a month.'),
});

export const recordPage = record({
  entity,
  sections: optional(named(someReferences), 'A map from section title to its fields.'),
});

export const form = record({
  entity,
  fields: optional(someReferences, 'The fields to ask for, in order.'),
  steps: optional(
    nonEmpty(named(someReferences)),
    'In place of fields: a map from title to fields.',
  ),
  values: optional(assignments, 'Fields that are set and not shown.'),
  // biome-ignore lint/suspicious/noThenProperty: it is a key of the language, and never a function
  then: optional(reference, 'A transition that runs on the new record, in the same write.'),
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
  cards: optional(cards, 'Records as a grid of cards.'),
  calendar: optional(calendar, 'Records on their dates.'),
  record: optional(recordPage, 'One record. The route names it by :id, or by a unique field.'),
  form: optional(form, 'A form that creates a record.'),
  dashboard: optional(nonEmpty(list(tile)), 'A list of tiles with figures and charts.'),
  page: optional(template, 'A page of Markdown.'),
  component: optional(scalar('a path'), 'A file whose React component is the page.'),
} satisfies Record<ScreenKind, Key<unknown>>;

export const screen = record({
  title: optional(template, 'The heading, and the name in the navigation.'),
  for: optional(someReferences, 'The roles that see it. The default is all who may read it.'),
  params: optional(
    nonEmpty(named(scalar('an entity and its unique field'))),
    'What each parameter of the route finds: { org: Org.slug }.',
  ),
  description: optional(template, 'A sentence for search engines and for previews of links.'),
  menu: optional(
    scalar('the title of a group, or `false`', { type: ['string', 'boolean'] }),
    'The title of its group in the menu, or false to leave it out.',
  ),
  plain: optional(boolean, 'Whether it is shown without side bar, state panel and history.'),
  embed: optional(
    nonEmpty(list(origin)),
    'The origins that may show this public screen in a frame.',
  ),
  logo: optional(scalar('a path'), "An image in the application's folder, or = and a file."),
  color: optional(scalar('a colour'), 'Its accent colour, or = and a text that holds one.'),
  ...kinds,
  endpoint: optional(endpoint, 'A route for other systems, in place of a page.'),
  allow,
});
