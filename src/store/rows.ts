import { organisationColumn, uniqueColumns, WITHIN_COLUMN } from '../core/access/organisations.ts';
import { listOf, recordType, TEXT, typeOfField } from '../core/expression/types.ts';
import { hasLinks } from '../core/fields/traits.ts';
import { memoize } from '../core/memo.ts';
import type { Entity, Field } from '../core/model/entity.ts';
import { hasStates } from '../core/model/lifecycle.ts';
import { findNamed, type Model } from '../core/model/model.ts';
import { blankWith, type Row, type Value } from '../core/values/value.ts';
import type { Parameter, Reader } from './database.ts';
import type { Dialect } from './dialect.ts';
import { storedAmong, table } from './schema/names.ts';
import { comparedColumns, lowerCell } from './schema/unique-columns.ts';
import { columnScale, encodeCell } from './sql/cells.ts';
import { Compiler } from './sql/compiler.ts';
import { toList } from './sql/lists.ts';
import { member, rowsOf } from './sql/members.ts';
import { Selection } from './sql/selection.ts';
import { Statement } from './sql/statement.ts';
import { known } from './sql/term.ts';

// Whole records out of their tables, for the engine's write path. A row holds every stored
// field, and where the entity has them, `_within`, and `_stay` and `_serial` as plain numbers.

export const ownColumns = memoize((entity: Entity) => [
  ...(hasStates(entity) ? ['_stay'] : []),
  ...(entity.number ? ['_serial'] : []),
  ...(organisationColumn(entity) === WITHIN_COLUMN ? [WITHIN_COLUMN] : []),
]);

const loaders = memoize((model: Model) =>
  memoize((dialect: Dialect) =>
    memoize((entity: Entity) => {
      const statement = new Statement(dialect);
      const compiler = new Compiler({
        model,
        statement,
        globals: {},
        world: { calendar: model.purpose, origin: '' },
      });
      const { from, item } = rowsOf(compiler, recordType(entity.name));
      const selection = new Selection(compiler, true);
      const getters = [
        ...storedAmong(entity.fields).map((field) => ({
          name: field.name,
          get: selection.value(member(compiler, item, field.name, typeOfField(field, entity.name))),
        })),
        ...ownColumns(entity).map((name) => ({
          name,
          get: selection.raw(`${item.alias}.${name}`),
        })),
      ];
      const select = `SELECT ${selection.sql} FROM ${from} WHERE ${item.alias}.id`;
      const id = statement.slot('id', item.type);
      const page = `${select} > ${id} ORDER BY ${item.alias}.id LIMIT 200`;
      const blank = blankWith(getters.map(({ name }) => name)) as Record<string, unknown>;
      const toRow = (cells: unknown[]) => {
        const row = { ...blank };
        for (const { name, get } of getters) row[name] = get(cells);
        return row as Row;
      };
      return { sql: `${select} = ${id}`, page, statement, toRow };
    }),
  ),
);

export async function loadRow(
  reader: Reader,
  model: Model,
  entity: Entity,
  id: string,
): Promise<Row | undefined> {
  const { sql, statement, toRow } = loaders(model)(reader.dialect)(entity);
  const [cells] = await reader.cells(sql, statement.bind({ id }));
  return cells && toRow(cells);
}

/** Every record of an entity, in the order of their ids. */
export async function* allRows(reader: Reader, model: Model, entity: Entity): AsyncGenerator<Row> {
  const { page, statement, toRow } = loaders(model)(reader.dialect)(entity);
  for (let id: string | undefined = ''; id !== undefined; ) {
    const rows: Row[] = (await reader.cells(page, statement.bind({ id }))).map(toRow);
    yield* rows;
    id = rows.at(-1)?.id;
  }
}

export function encodeField(field: Field, value: Value | undefined, dialect: Dialect): Parameter {
  return encodeCell(value ?? null, columnScale(typeOfField(field, ''), dialect));
}

/** Whether another record has the same values in all of these fields. */
export async function hasTwin(
  reader: Reader,
  entity: Entity,
  fields: Field[],
  row: Row,
): Promise<boolean> {
  const names = fields.map(({ name }) => name);
  const same = comparedColumns(entity, names)
    .map((name, index) => `"${name}" = $${index + 2}`)
    .join(' AND ');
  const values = uniqueColumns(entity, names).map((name) => {
    const field = findNamed(fields, name);
    if (!field) return encodeCell(row[name] ?? null);
    return field.ignoreCase ? lowerCell(row[name]) : encodeField(field, row[name], reader.dialect);
  });
  const twins = await reader.cells(
    `SELECT 1 FROM ${table(entity.name)} WHERE ${same} AND id <> $1`,
    [row.id, ...values],
  );
  return twins.length > 0;
}

/** The organisation of each of these records, of an entity with `within`. */
export async function organisationsOf(
  reader: Reader,
  entity: Entity,
  ids: string[],
): Promise<Map<string, string>> {
  const statement = new Statement(reader.dialect);
  const list = toList(statement, known(listOf(TEXT), ids));
  const listed = `SELECT ${statement.scalar(list.item).sql} FROM ${list.from}`;
  const sql = `SELECT id, "${organisationColumn(entity)}" FROM ${table(entity.name)} WHERE id IN (${listed})`;
  return new Map((await reader.cells(sql, statement.bind())) as [string, string][]);
}

/** The ids of the records whose ref or refs field, or such a field of their lines, holds `id`. */
export async function holdersOf(
  reader: Reader,
  entity: Entity,
  path: Field[],
  id: string,
): Promise<string[]> {
  const names = [entity.name, ...path.map((field) => field.name)];
  const [owner, key] = [table(...names.slice(0, -1)), path.length > 1 ? '_owner' : 'id'];
  const holds = path.slice(-1).some(hasLinks)
    ? `id IN (SELECT _owner FROM ${table(...names)} WHERE _target = $1)`
    : `"${names.at(-1)}" = $1`;
  const rows = await reader.cells(
    `SELECT DISTINCT ${key} FROM ${owner} WHERE ${holds} ORDER BY ${key}`,
    [id],
  );
  return rows.map(([holder]) => holder as string);
}

/** The ids of an entity's records, a batch at a time; with `states`, only of those in one of them. */
export async function* idsOf(
  reader: Reader,
  entity: Entity,
  states?: string[],
): AsyncGenerator<string> {
  const inStates = states?.length
    ? ` AND state IN (${states.map((_, index) => `$${index + 2}`).join(', ')})`
    : '';
  const sql = `SELECT id FROM ${table(entity.name)} WHERE id > $1${inStates} ORDER BY id LIMIT 1000`;
  for (let last: string | undefined = ''; last !== undefined; ) {
    const ids: string[] = (await reader.cells(sql, [last, ...(states ?? [])])).map(
      ([id]) => id as string,
    );
    yield* ids;
    last = ids.at(-1);
  }
}
