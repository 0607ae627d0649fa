import { MOST_MEASURES, MOST_SORT_FIELDS } from '../../core/api/request-limits.ts';
import {
  isReference,
  isSingle,
  isSingleChoice,
  isSortable,
  isTime,
  takesKey,
} from '../../core/fields/traits.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import type { Board, CalendarView, Form, RecordPage, Table } from '../../core/model/screen.ts';
import type { board, calendar, form, recordPage, table } from '../keys/screens.ts';
import { type Scalar, spanWithin } from '../yaml/node.ts';
import type { ValueOf } from '../yaml/shape.ts';
import { type Context, resolveField, resolveFields } from './context.ts';
import { templateOf } from './expressions.ts';
import { whyNotOfType, whyNotWritable } from './field-kinds.ts';
import { withSecretLinks } from './link-roles.ts';
import { measureOf, selectionOf, viewerScope } from './tiles.ts';

/** A request may ask for only so many measures, and a table uses one of them for its count. */
const MOST_TOTALS = MOST_MEASURES - 1;

export function buildTable(context: Context, entity: Entity, draft: ValueOf<typeof table>): Table {
  const cannotFilter = whyNot('filtered', (field) => isSingle(field) || isPicked(field));
  const sort = draft.sort?.flatMap((keys) => sortKeys(context, entity, keys)) ?? [];
  if (draft.keys.sort && sort.length > MOST_SORT_FIELDS) {
    const message = `A table is sorted by at most ${MOST_SORT_FIELDS} fields.`;
    context.reporter.error(draft.keys.sort, 'too-large', message);
  }
  if (draft.keys.totals && (draft.totals?.length ?? 0) > MOST_TOTALS) {
    const message = `A table has at most ${MOST_TOTALS} totals.`;
    context.reporter.error(draft.keys.totals, 'too-large', message);
  }
  return {
    kind: 'table',
    ...selectionOf(context, entity, draft.where),
    columns: draft.columns && resolveFields(context, draft.columns, entity),
    sort: sort.join(',') || undefined,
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

export function buildBoard(context: Context, entity: Entity, draft: ValueOf<typeof board>): Board {
  const by = draft.keys.by ? draft.by : { value: 'state', span: draft.span };
  return {
    kind: 'board',
    ...selectionOf(context, entity, draft.where),
    by: resolveField(context, by, entity, whyNotOfType(isSingleChoice))?.name ?? '',
    show: resolveFields(context, draft.show ?? [], entity),
  };
}

export function buildCalendar(
  context: Context,
  entity: Entity,
  draft: ValueOf<typeof calendar>,
): CalendarView {
  const time = (name?: Scalar) => resolveField(context, name, entity, whyNotOfType(isTime));
  return {
    kind: 'calendar',
    ...selectionOf(context, entity, draft.where),
    start: time(draft.start)?.name ?? '',
    end: time(draft.end)?.name,
  };
}

export function buildRecordPage(
  context: Context,
  entity: Entity,
  draft: ValueOf<typeof recordPage>,
): RecordPage {
  const sections = draft.sections?.map(({ name, draft: fields = [] }) => ({
    title: name.value,
    fields: resolveFields(context, fields, entity),
  }));
  return { kind: 'record', entity: entity.name, sections: sections?.length ? sections : undefined };
}

export function buildForm(context: Context, entity: Entity, draft: ValueOf<typeof form>): Form {
  // A form may show a computed total as it changes, and administrators fill in User's own fields.
  const whyUnsuitable = (field: Field) =>
    field.compute || field.builtIn === 'user' ? undefined : whyNotWritable(field);
  return {
    kind: 'form',
    entity: entity.name,
    fields: draft.fields && resolveFields(context, draft.fields, entity, whyUnsuitable),
    done:
      draft.done &&
      templateOf(
        withSecretLinks(viewerScope(context, entity), { isForNewRecord: true }),
        draft.done,
      ),
  };
}
