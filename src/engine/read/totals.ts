import type { JsonValue, Totals } from '../../core/api/records.ts';
import { refusal } from '../../core/errors.ts';
import { typeOfField } from '../../core/expression/types.ts';
import { writeValue } from '../../core/fields/write-value.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { plainText } from '../../core/values/format.ts';
import { compareValues, type Value } from '../../core/values/value.ts';
import { member } from '../../store/sql/members.ts';
import { type Getter, Selection } from '../../store/sql/selection.ts';
import { type Scalar, scalar } from '../../store/sql/term.ts';
import type { Context } from '../context.ts';
import { Query } from '../query.ts';
import { type Filter, filtered, requestExpression, requireReadGrant } from './filter.ts';
import { Presenter } from './presenter.ts';

export interface TotalsRequest extends Filter {
  measure?: string;
  by?: string;
  per?: string;
}

const MOST_GROUPS = 1000;
const MOST_MEASURES = 50;
const AVERAGE_PLACES = 2;

const PERIODS = new Map([
  ['day', (time: string) => `date(${time})`],
  ['week', (time: string) => `addDays(date(${time}), 1 - weekday(${time}))`],
  ['month', (time: string) => `date(year(${time}), month(${time}), 1)`],
]);

/** The request expression that gives a record's group, and the field that describes its values. */
function grouping(
  entity: Entity,
  { by, per }: TotalsRequest,
): { source: string; field: Field } | undefined {
  if (!by) return undefined;
  const field = findNamed(entity.fields, by);
  const kind = field && typeOfField(field, entity.name).kind;
  if (!field || kind === 'list' || kind === 'file')
    throw refusal(
      'BAD_REQUEST',
      `${entity.name} cannot be grouped by \`${by.slice(0, 100)}\`.`,
      'by',
    );
  const isTime = kind === 'date' || kind === 'datetime';
  const period = PERIODS.get(per ?? 'day');
  if (!period || (per && !isTime))
    throw refusal('BAD_REQUEST', '`per` is day, week or month, of a date or a time.', 'per');
  return isTime
    ? { source: period(`record.${by}`), field: { ...field, type: 'date' } }
    : { source: `record.${by}`, field };
}

function conditionFor(source: string, field: Field, key: Value): string {
  if (key === null) return `${source} == null`;
  const type = typeOfField(field, '');
  const text = plainText(key, type);
  if (type.kind === 'number' || type.kind === 'boolean') return `${source} == ${text}`;
  return `${source}${field.to ? '.id' : ''} == ${JSON.stringify(text)}`;
}

function selectMeasure(
  query: Query,
  selection: Selection,
  of: string,
  field: Field,
  column: Scalar,
): Getter<JsonValue> {
  const { dialect } = query.statement;
  const { type, sql, scale } = column;
  if (of === 'min' || of === 'max') {
    const get = selection.value(scalar(type, `${of}(${sql})`, scale));
    return (cells) => writeValue(get(cells), field);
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
  return (cells) => {
    const total = Decimal.from(sum(cells) as string);
    const value =
      of === 'sum' ? total : total.dividedBy(Decimal.from(count(cells) as number), places);
    if (value === null || type.kind === 'duration')
      return writeValue(value?.toInteger() ?? null, field);
    const isWhole =
      field.type === 'integer' && of === 'sum' && Number.isSafeInteger(value.toInteger());
    return isWhole ? value.toInteger() : value.toString(places);
  };
}

function readMeasure(entity: Entity, text: string): { of: string; field?: Field } {
  const [, of = text, name = ''] = /^(sum|avg|min|max)\((\w+)\)$/.exec(text) ?? [];
  const field = findNamed(entity.fields, name);
  const kinds = [
    'number',
    'duration',
    ...(of === 'min' || of === 'max' ? ['date', 'datetime'] : []),
  ];
  if (of === 'count' || (field && kinds.includes(typeOfField(field, entity.name).kind)))
    return { of, field };
  throw refusal(
    'BAD_REQUEST',
    `\`${text.slice(0, 100)}\` is not count, or sum, avg, min or max of a number of ${entity.name}.`,
    'measure',
  );
}

function inOrder(field: Field | undefined) {
  const rank = (key: Value) => field?.options?.findIndex((option) => option.value === key) ?? key;
  return ({ key: left }: { key: Value }, { key: right }: { key: Value }) =>
    left === null || right === null
      ? Number(left === null) - Number(right === null)
      : compareValues(rank(left), rank(right));
}

/** Counts and totals, in one query, over what the actor may read. */
export async function readTotals(
  context: Context,
  entity: Entity,
  request: TotalsRequest,
): Promise<Totals> {
  requireReadGrant(context, entity);
  const measures = (request.measure || 'count')
    .split(',')
    .map((text) => readMeasure(entity, text.trim()));
  if (measures.length > MOST_MEASURES)
    throw refusal('BAD_REQUEST', `Ask for at most ${MOST_MEASURES} measures.`, 'measure');
  const query = new Query(context);
  const { compiler, statement } = query;
  const { row, from, where } = filtered(query, entity, request);
  const [selection, columns] = [new Selection(compiler), ['1 AS one']];
  const asColumn = (value: Scalar) =>
    scalar(value.type, `c${columns.push(`${value.sql} AS c${columns.length}`) - 1}`, value.scale);

  const group = grouping(entity, request);
  const keyNode =
    group &&
    requestExpression(compiler.model, entity, group.source, typeOfField(group.field, entity.name))
      .root;
  const key = keyNode && asColumn(statement.scalar(compiler.term(keyNode, { record: row })));
  const getKey = key ? selection.value(key) : () => null;
  const getters = measures.map(({ of, field }): Getter<JsonValue> => {
    if (!field) return selection.raw('count(*)') as Getter<number>;
    const value = statement.scalar(
      member(compiler, row, field.name, typeOfField(field, entity.name)),
    );
    return selectMeasure(query, selection, of, field, asColumn(value));
  });
  const grouped = key ? ` GROUP BY ${key.sql} LIMIT ${MOST_GROUPS + 1}` : '';
  const rows = await query.run(
    context,
    `SELECT ${selection.sql} FROM (SELECT ${columns.join(', ')} FROM ${from} WHERE ${where}) found${grouped}`,
  );
  if (rows.length > MOST_GROUPS)
    throw refusal(
      'BAD_REQUEST',
      `There are more than ${MOST_GROUPS} groups. Narrow the request.`,
      'by',
    );

  const presenter = new Presenter(context);
  const groups = rows
    .map((cells) => ({ key: getKey(cells), values: getters.map((get) => get(cells)) }))
    .sort(inOrder(group?.field))
    .map(({ key, values }) =>
      group
        ? {
            key: presenter.value(writeValue(key, group.field), group.field),
            values,
            where: conditionFor(group.source, group.field, key),
          }
        : { key: null, values, where: 'true' },
    );
  await presenter.finish();
  return { groups };
}
