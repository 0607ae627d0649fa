import { MOST_MEASURES, MOST_SORT_FIELDS } from '../../core/api/request-limits.ts';
import {
  hasRows,
  holdsFiles,
  isInverse,
  isReference,
  isSingle,
  isSingleChoice,
  isSingleReference,
  isSortable,
  isTime,
  takesKey,
} from '../../core/fields/traits.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import type { Board, CalendarView, Cards, RecordPage, Table } from '../../core/model/screen.ts';
import type { board, calendar, cards, recordPage, table } from '../keys/screens.ts';
import type { Span } from '../reporter.ts';
import { type Scalar, spanWithin } from '../yaml/node.ts';
import type { ValueOf } from '../yaml/shape.ts';
import { type Context, refuseKeys, resolveField, resolveFields } from './context.ts';
import { whyNotOfType } from './field-kinds.ts';
import { type Route, whyNotInRoute } from './routes.ts';
import { measureOf, selectionOf, whyNotGrouped } from './tiles.ts';

/** A request may ask for only so many measures, and a table uses one of them for its count. */
const MOST_TOTALS = MOST_MEASURES - 1;

export function buildTable(route: Route, entity: Entity, draft: ValueOf<typeof table>): Table {
  const { context } = route;
  const cannotFilter = whyNot('filtered', (field) => isSingle(field) || isPicked(field));
  const cannotGroup = (field: Field) => whyNotGrouped(field) ?? whyNot('sorted', isSortable)(field);
  if (draft.keys.totals && (draft.totals?.length ?? 0) > MOST_TOTALS) {
    const message = `A table has at most ${MOST_TOTALS} totals.`;
    context.reporter.error(draft.keys.totals, 'too-large', message);
  }
  return {
    kind: 'table',
    ...selectionOf(route, entity, draft.where),
    columns: draft.columns && resolveFields(context, draft.columns, entity),
    sort: sortOf(context, entity, draft.sort, draft.keys.sort),
    groupBy: resolveField(context, draft.groupBy, entity, cannotGroup)?.name,
    filters: resolveFields(context, draft.filters ?? [], entity, cannotFilter),
    totals: (draft.totals ?? []).flatMap((total) => measureOf(context, entity, total, 'sum') ?? []),
  };
}

function isPicked(field: Field): boolean {
  return takesKey(field, 'options') || isReference(field);
}

function whyNot(verb: string, suits: (field: Field) => boolean) {
  return (field: Field) =>
    suits(field) ? undefined : `is of type ${field.type}, which cannot be ${verb}`;
}

function sortKeys(context: Context, entity: Entity, keys: Scalar): string[] {
  let offset = 0;
  return keys.value.split(',').map((part) => {
    const key = part.trim();
    const value = key.replace(/^-/, '');
    const start = offset + part.indexOf(value);
    offset += part.length + 1;
    const span = spanWithin(keys, start, start + value.length);
    resolveField(context, { value, span }, entity, whyNot('sorted', isSortable));
    return key;
  });
}

function sortOf(context: Context, entity: Entity, written: Scalar[] = [], at?: Span) {
  const keys = written.flatMap((part) => sortKeys(context, entity, part));
  if (at && keys.length > MOST_SORT_FIELDS)
    context.reporter.error(
      at,
      'too-large',
      `Records are sorted by at most ${MOST_SORT_FIELDS} fields.`,
    );
  return keys.join(',') || undefined;
}

export function buildBoard(route: Route, entity: Entity, draft: ValueOf<typeof board>): Board {
  const { context } = route;
  const name = draft.keys.by ? draft.by : { value: 'state', span: draft.span };
  const hasColumns = whyNotOfType((field) => isSingleChoice(field) || isSingleReference(field));
  const by = resolveField(context, name, entity, hasColumns);
  const target = findNamed(context.entities, by?.to ?? '');
  if (by && !target) refuseKeys(context, draft, ['order'], 'unless `by` is a ref');
  return {
    kind: 'board',
    ...selectionOf(route, entity, draft.where),
    by: by?.name ?? '',
    order: target && sortOf(context, target, draft.order, draft.keys.order),
    show: resolveFields(context, draft.show ?? [], entity),
  };
}

export function buildCards(route: Route, entity: Entity, draft: ValueOf<typeof cards>): Cards {
  const { context } = route;
  const isNested = (field: Field) => hasRows(field) || isInverse(field);
  return {
    kind: 'cards',
    ...selectionOf(route, entity, draft.where),
    sort: sortOf(context, entity, draft.sort, draft.keys.sort),
    image: resolveField(context, draft.image, entity, whyNotOfType(holdsFiles))?.name,
    show: resolveFields(
      context,
      draft.show ?? [],
      entity,
      whyNot('shown on a card', (field) => !isNested(field)),
    ),
  };
}

export function buildCalendar(
  route: Route,
  entity: Entity,
  draft: ValueOf<typeof calendar>,
): CalendarView {
  const time = (name?: Scalar) => resolveField(route.context, name, entity, whyNotOfType(isTime));
  return {
    kind: 'calendar',
    ...selectionOf(route, entity, draft.where),
    start: time(draft.start)?.name ?? '',
    end: time(draft.end)?.name,
    view: draft.view === 'month' ? undefined : draft.view,
  };
}

export function buildRecordPage(
  { context, own }: Route,
  entity: Entity,
  draft: ValueOf<typeof recordPage>,
): RecordPage {
  const key = resolveField(context, own, entity, whyNotInRoute)?.name;
  const sections = draft.sections?.map(({ name, draft: fields = [] }) => ({
    title: name.value,
    fields: resolveFields(context, fields, entity),
  }));
  return {
    kind: 'record',
    entity: entity.name,
    key: key === 'id' ? undefined : key,
    sections: sections?.length ? sections : undefined,
  };
}
