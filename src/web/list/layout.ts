import type { EntityView, FieldView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import {
  hasRows,
  holdsFiles,
  isInverse,
  isNumeric,
  isSortable,
  traitsOf,
} from '../../core/fields/traits.ts';
import { findNamed } from '../../core/model/model.ts';
import type { Measure, Table } from '../../core/model/screen.ts';
import { withCurrency } from '../format/currencies.ts';
import { formatNumber } from '../format/numbers.ts';
import { formatValue } from '../format/values.ts';
import { fieldsNamed, mayEdit, readableFields } from '../model/application.ts';

const DEFAULT_COLUMN_COUNT = 6;

function fitsColumn(field: FieldView): boolean {
  return !(traitsOf(field).isProse || hasRows(field) || isInverse(field) || holdsFiles(field));
}

export function defaultColumns(entity: EntityView, without?: string): FieldView[] {
  const own = readableFields(entity).filter(
    (field) => field.builtIn !== 'record' && field.name !== without && fitsColumn(field),
  );
  // What every record has says more in a list than what a later step fills in.
  const weight = (field: FieldView) =>
    field.required || field.computed || field.hasDefault
      ? 0
      : field.readonly || field.conditional
        ? 2
        : 1;
  const kept = own
    .filter((field) => weight(field) < 2 || own.length <= 3)
    .toSorted((a, b) => weight(a) - weight(b))
    .slice(0, DEFAULT_COLUMN_COUNT);
  const names = own.filter((field) => kept.includes(field)).map((field) => field.name);
  const last = names.length < 5 ? ['state', 'updatedAt'] : ['state'];
  return fieldsNamed(entity, ['number', ...names, ...last]).filter((field) => field.readable);
}

export function newestFirst(entity: EntityView): string | undefined {
  return findNamed(entity.fields, 'createdAt')?.readable ? '-createdAt' : undefined;
}

export function canSort(field: FieldView): boolean {
  return isSortable(field);
}

export function canSum(field: FieldView): boolean {
  return traitsOf(field).totals.includes('sum') && !(isNumeric(field) && field.unique);
}

export function measureText(measure: Measure): string {
  return measure.of === 'count' ? 'count' : `${measure.of}(${measure.field})`;
}

/** `currency` is that of the group of totals that the value comes from. */
export function formatMeasure(
  entity: EntityView,
  measure: Measure,
  value: unknown,
  currency?: string | null,
): string {
  if (value === null || value === undefined) return '–';
  const field = measure.of === 'count' ? undefined : findNamed(entity.fields, measure.field);
  return field
    ? formatValue(withCurrency(field, currency), value)
    : formatNumber(String(value), { scale: 0 });
}

export type FieldMeasure = Exclude<Measure, { of: 'count' }>;

export interface Layout {
  columns: FieldView[];
  sort: string | undefined;
  totals: FieldMeasure[];
}

function parseMeasure(text: string): FieldMeasure[] {
  const [, of, field] = /^(sum|avg|min|max)\((\w+)\)$/.exec(text) ?? [];
  return field ? [{ of: of as FieldMeasure['of'], field }] : [];
}

/** The address wins over the screen, and the screen over the defaults. */
export function layoutOf(
  entity: EntityView,
  screen: Table | undefined,
  query: URLSearchParams,
): Layout {
  const names = query.get('columns')?.split(',') ?? screen?.columns ?? [];
  const chosen = fieldsNamed(entity, names).filter((field) => field.readable);
  const totals =
    query.get('totals')?.split(',').flatMap(parseMeasure) ??
    screen?.totals.filter((measure) => measure.of !== 'count') ??
    [];
  return {
    columns: chosen.length > 0 ? chosen : defaultColumns(entity),
    sort:
      query.get('sort') ?? screen?.sort ?? (entity.name === 'User' ? 'name' : newestFirst(entity)),
    totals: totals.filter(({ field }) => findNamed(entity.fields, field)?.readable),
  };
}

/** Whether a cell, or a bulk edit, can change this field without the rest of the record's form. */
export function isEditableAlone(entity: EntityView, record: RecordView, field: FieldView): boolean {
  // Deactivating someone and taking their roles come with a warning of what waits for them.
  const needsWarning = entity.name === 'User' && ['active', 'roles'].includes(field.name);
  return mayEdit(entity, record, field) && !needsWarning && !hasRows(field) && !holdsFiles(field);
}
