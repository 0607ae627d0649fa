import type { Connection, Parameter, Reader } from '../database.ts';

export interface Scan {
  table: string;
  /** Text and integer columns that identify a row. */
  key: string[];
  columns: string[];
  /** May use `$1`, which is `parameter`. */
  where?: string;
  parameter?: Parameter;
  size?: number;
}

/** A table's rows in key order, a page at a time. Each is its `columns` followed by its `key`. */
export async function* pagesOf(reader: Reader, scan: Scan): AsyncGenerator<unknown[][]> {
  const { table, key, columns, where = 'TRUE', parameter = null, size = 500 } = scan;
  const keys = key.map((name) => `${table}.${name}`).join(', ');
  const select = `SELECT ${[...columns, keys].join(', ')} FROM ${table} WHERE ${where}`;
  const later = ` AND (${keys}) > (${key.map((_, index) => `$${index + 2}`).join(', ')})`;
  for (let last: Parameter[] = []; ; ) {
    const sql = `${select}${last.length > 0 ? later : ''} ORDER BY ${keys} LIMIT ${size}`;
    const page = await reader.cells(sql, [parameter, ...last]);
    if (page.length > 0) yield page;
    if (page.length < size) return;
    last = page.at(-1)?.slice(columns.length) as Parameter[];
  }
}

/**
 * Sets one column in a page of rows with a single statement. The rows are in key order, each its
 * new value followed by its key. `typed` gives the value's parameter its type.
 */
export async function updatePage(
  transaction: Connection,
  { table, key }: Pick<Scan, 'table' | 'key'>,
  column: string,
  rows: Parameter[][],
  typed = (place: string) => place,
): Promise<void> {
  if (rows.length === 0) return;
  let places = 0;
  const place = (cell: Parameter, index: number) => {
    if (index === 0) return typed(`$${++places}`);
    return typeof cell === 'number' ? `CAST($${++places} AS bigint)` : `$${++places}`;
  };
  const values = rows.map((row) => `(${row.map(place).join(', ')})`).join(', ');
  const isRow = key
    .map((name, index) => `${table}.${name} = _new.column${index + 2}`)
    .join(' AND ');
  // Without the range, PostgreSQL may read the whole table for each page.
  const inRange = `${table}.${key[0]} BETWEEN $2 AND $${places - key.length + 1}`;
  await transaction.run(
    `UPDATE ${table} SET ${column} = _new.column1 FROM (VALUES ${values}) AS _new WHERE ${isRow} AND ${inRange}`,
    rows.flat(),
  );
}

/** Gives the new JSON of a row, or undefined to leave it as it is. */
export type JsonRewrite<Json = Record<string, unknown>> = (
  json: Json,
) => Promise<Json | undefined> | Json;

export async function rewriteJson<Json>(
  transaction: Connection,
  { column, ...scan }: Omit<Scan, 'columns'> & { column: string },
  rewrite: JsonRewrite<Json>,
): Promise<void> {
  for await (const page of pagesOf(transaction, { ...scan, columns: [column], size: 200 })) {
    const updates: Parameter[][] = [];
    for (const [text, ...key] of page as [string, ...Parameter[]][]) {
      const rewritten = JSON.stringify(await rewrite(JSON.parse(text))) ?? text;
      if (rewritten !== text) updates.push([rewritten, ...key]);
    }
    await updatePage(transaction, scan, column, updates);
  }
}
