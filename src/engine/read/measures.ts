import type { JsonValue } from '../../core/api/records.ts';
import { refusal } from '../../core/errors.ts';
import { traitsOf } from '../../core/fields/traits.ts';
import { writeValue } from '../../core/fields/write-value.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { compareValues } from '../../core/values/value.ts';
import type { Dialect } from '../../store/dialect.ts';
import type { Getter, Selection } from '../../store/sql/selection.ts';
import { type Scalar, scalar } from '../../store/sql/term.ts';

const AVERAGE_PLACES = 2;

/** Gives a measure over one or more result rows, each of which holds its figures for some records. */
export type Measure = (rows: unknown[][]) => JsonValue;

const addUp = (rows: unknown[][], get: Getter<unknown>) =>
  rows.reduce((sum, cells) => sum.plus(Decimal.from(get(cells) as string)), Decimal.ZERO);

export function selectCount(selection: Selection): Measure {
  const count = selection.raw('count(*)');
  return (rows) => addUp(rows, count).toInteger();
}

export function selectMeasure(
  dialect: Dialect,
  selection: Selection,
  of: string,
  field: Field,
  { type, sql, scale }: Scalar,
): Measure {
  if (of === 'min' || of === 'max') {
    const get = selection.value(scalar(type, `${of}(${sql})`, scale));
    return (rows) => {
      const values = rows.map(get).filter((value) => value !== null);
      return writeValue(values.sort(compareValues).at(of === 'min' ? 0 : -1) ?? null, field);
    };
  }
  const sum = selection.raw(
    dialect.cell(dialect.sum(sql, type.kind === 'duration' ? 0 : scale), {
      kind: 'number',
      scale: 0,
    }),
  );
  const count = selection.raw(`count(${sql})`);
  const places =
    type.kind === 'duration' ? 0 : Math.max(field.scale ?? 0, of === 'avg' ? AVERAGE_PLACES : 0);
  return (rows) => {
    const total = addUp(rows, sum);
    const value = of === 'sum' ? total : total.dividedBy(addUp(rows, count), places);
    if (value === null || type.kind === 'duration')
      return writeValue(value?.toInteger() ?? null, field);
    const isWhole =
      traitsOf(field).isWhole && of === 'sum' && Number.isSafeInteger(value.toInteger());
    return isWhole ? value.toInteger() : value.toString(places);
  };
}

export function readMeasure(entity: Entity, text: string): { of: string; field?: Field } {
  const [, of = text, name = ''] = /^(sum|avg|min|max)\((\w+)\)$/.exec(text) ?? [];
  const field = findNamed(entity.fields, name);
  if (of === 'count' || (field && traitsOf(field).totals.some((total) => total === of)))
    return { of, field };
  throw refusal(
    'BAD_REQUEST',
    (m) => m.requests.badMeasure(text.slice(0, 100), entity.name),
    'measure',
  );
}
