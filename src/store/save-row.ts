import { typeOfField } from '../core/expression/types.ts';
import { memoize } from '../core/memo.ts';
import type { Entity, Field } from '../core/model/entity.ts';
import { asList, type Row, unchanged, type Value } from '../core/values/value.ts';
import { type Connection, type Parameter, send } from './database.ts';
import type { Dialect } from './dialect.ts';
import { ownColumns } from './rows.ts';
import { hasColumn, storedAmong, table } from './schema/names.ts';
import { fieldsIgnoringCase, lowerCell, lowerColumn } from './schema/unique-columns.ts';
import { indexRecord, unindexRecord } from './search/indexing.ts';
import { columnScale, encodeCell } from './sql/cells.ts';
import { inserting, updating } from './statements.ts';

// Writes the rows that `rows.ts` loads.

/** A stored field, as it is written to its table. */
interface Saved {
  name: string;
  scale: number | undefined;
}

/** Where a record, or a row of its lines, is written. */
interface Layout {
  table: string;
  columns: Saved[];
  /** The fields with a table of their own. One without `lines` holds links. */
  lists: { name: string; table: string; lines?: Layout }[];
}

function layoutOf(dialect: Dialect, path: string[], fields: Field[]): Layout {
  const stored = storedAmong(fields);
  return {
    table: table(...path),
    columns: stored
      .filter(hasColumn)
      .map((field) => ({ name: field.name, scale: columnScale(typeOfField(field, ''), dialect) })),
    lists: stored
      .filter((field) => !hasColumn(field))
      .map(({ name, fields }) => ({
        name,
        table: table(...path, name),
        lines: fields && layoutOf(dialect, [...path, name], fields),
      })),
  };
}

const layouts = memoize((dialect: Dialect) =>
  memoize((entity: Entity) => layoutOf(dialect, [entity.name], entity.fields)),
);

/** `names` and `cells` hold the columns that are no fields. */
async function saveTo(
  transaction: Connection,
  layout: Layout,
  before: Row | undefined,
  after: Row,
  names: string[],
  cells: Parameter[],
): Promise<void> {
  for (const { name, scale } of layout.columns) {
    if (before && unchanged(before[name], after[name])) continue;
    names.push(name);
    cells.push(encodeCell(after[name] ?? null, scale));
  }
  if (!before) await send(transaction, inserting(layout.table, names), cells);
  else if (names.length > 0)
    await send(transaction, updating(layout.table, names), [after.id, ...cells]);
  for (const { name, table, lines } of layout.lists) {
    if (before && unchanged(before[name], after[name])) continue;
    const [old, items] = [asList(before?.[name]), asList(after[name])];
    if (lines) await saveLines(transaction, lines, after.id, old as Row[], items as Row[]);
    else await saveLinks(transaction, table, after.id, old, items as string[]);
  }
}

async function saveLinks(
  transaction: Connection,
  links: string,
  owner: string,
  old: Value[],
  targets: string[],
) {
  if (old.length > 0) await send(transaction, `DELETE FROM ${links} WHERE _owner = $1`, [owner]);
  for (const [position, target] of targets.entries())
    await send(transaction, inserting(links, ['_owner', '_position', '_target']), [
      owner,
      position,
      target,
    ]);
}

async function saveLines(
  transaction: Connection,
  layout: Layout,
  owner: string,
  old: Row[],
  lines: Row[],
) {
  const previous = new Map(old.map((line, position) => [line.id, { line, position }]));
  for (const [position, line] of lines.entries()) {
    const kept = previous.get(line.id);
    previous.delete(line.id);
    const hasMoved = kept?.position !== position;
    const names = hasMoved ? ['_owner', '_position'] : [];
    const cells: Parameter[] = hasMoved ? [owner, position] : [];
    // A record's id is one of its fields, but a row's is not.
    if (!kept) {
      names.push('id');
      cells.push(line.id);
    }
    await saveTo(transaction, layout, kept?.line, line, names, cells);
  }
  for (const id of previous.keys())
    await send(transaction, `DELETE FROM ${layout.table} WHERE id = $1`, [id]);
}

/** Stores what differs from `before`, which is the row as the database has it. */
export async function saveRow(
  transaction: Connection,
  entity: Entity,
  before: Row | undefined,
  after: Row,
): Promise<void> {
  const names = ownColumns(entity).filter((name) => before?.[name] !== after[name]);
  const cells = names.map((name) => encodeCell(after[name] ?? null));
  for (const field of fieldsIgnoringCase(entity)) {
    if (before?.[field.name] === after[field.name]) continue;
    names.push(lowerColumn(field));
    cells.push(lowerCell(after[field.name]));
  }
  await saveTo(transaction, layouts(transaction.dialect)(entity), before, after, names, cells);
  await indexRecord(transaction, entity, before, after);
}

export async function deleteRow(
  transaction: Connection,
  entity: Entity,
  id: string,
): Promise<void> {
  await send(transaction, `DELETE FROM ${table(entity.name)} WHERE id = $1`, [id]);
  await unindexRecord(transaction, id);
}
