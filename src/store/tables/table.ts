import { type Connection, type Parameter, type Reader, send } from '../database.ts';
import { LARGEST_PAGE } from '../row-collector.ts';
import { inserting, updating } from '../statements.ts';

// Each file in this folder owns one of the product's own tables: its row type and every statement on
// it. The tables themselves are made and changed by the migrations in ../formats.

type Cells = Record<string, Parameter>;

/** A row to insert, in which the columns that allow null may be left out. */
export type NewRow<Row> = Partial<Row> & {
  [Column in keyof Row as null extends Row[Column] ? never : Column]: Row[Column];
};

export const insertInto =
  <Row>(table: string) =>
  (transaction: Connection, row: NewRow<Row>) =>
    send(transaction, inserting(table, Object.keys(row)), Object.values(row as Cells));

export const updateById =
  <Row>(table: string) =>
  (transaction: Connection, id: string, changes: Partial<Row>) =>
    transaction.run(updating(table, Object.keys(changes)), [
      id,
      ...Object.values(changes as Cells),
    ]);

/** For a table with the column `entity`. */
export const renameEntityIn =
  (table: string) => (transaction: Connection, former: string, name: string) =>
    transaction.run(`UPDATE ${table} SET entity = $2 WHERE entity = $1`, [former, name]);

/** Deletes the rows that have a value in this column. */
export const removeBy =
  (table: string, column: string) => (transaction: Connection, value: string) =>
    transaction.run(`DELETE FROM ${table} WHERE ${column} = $1`, [value]);

/** The rows of a table with the key `id` that meet a condition on `$1`, read a page at a time. */
export async function* rowsWhere<Row extends { id: string }>(
  reader: Reader,
  table: string,
  condition: string,
  parameters: Parameter[],
): AsyncGenerator<Row> {
  const sql = `SELECT * FROM ${table} WHERE (${condition}) AND id > $${parameters.length + 1} ORDER BY id LIMIT 200`;
  for (let last: string | undefined = ''; last !== undefined; ) {
    const rows: Row[] = await reader.rows(sql, [...parameters, last]);
    yield* rows;
    last = rows[199]?.id;
  }
}

/** A condition that a column's value is in a JSON array. */
export const isAmong = ({ dialect }: Reader, column: string, json: string) =>
  `${column} IN (SELECT value FROM ${dialect.elements(json, 'listed')})`;

export const firstOf = async <Row>(rows: Promise<Row[]>): Promise<Row | undefined> =>
  (await rows)[0];

export const countOf = async (cells: Promise<unknown[][]>) => Number((await cells)[0]?.[0]);

/** The rows of `SELECT columns source`, as many as fit into a page. `isCut` says that there were more. */
export async function boundedRows<Row>(
  reader: Reader,
  columns: (keyof Row & string)[],
  source: string,
  parameters: Parameter[],
): Promise<{ rows: Row[]; isCut: boolean }> {
  const sql = `SELECT ${columns.join(', ')} ${source}`;
  const { rows, isCut } = await reader.firstRows(sql, parameters, LARGEST_PAGE);
  const named = (cells: unknown[]) =>
    Object.fromEntries(columns.map((name, at) => [name, cells[at]]));
  return { rows: rows.map(named) as Row[], isCut };
}
