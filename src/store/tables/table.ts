import { type Connection, insertRow, type Parameter, updateRow } from '../database.ts';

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
    insertRow(transaction, table, row as Cells);

export const updateById =
  <Row>(table: string) =>
  (transaction: Connection, id: string, changes: Partial<Row>) =>
    updateRow(transaction, table, id, changes as Cells);

/** For a table with the column `entity`. */
export const renameEntityIn =
  (table: string) => (transaction: Connection, former: string, name: string) =>
    transaction.run(`UPDATE ${table} SET entity = $2 WHERE entity = $1`, [former, name]);

export const firstOf = async <Row>(rows: Promise<Row[]>): Promise<Row | undefined> =>
  (await rows)[0];

export const countOf = async (cells: Promise<unknown[][]>) => Number((await cells)[0]?.[0]);
