import type { Type } from '../core/expression/tree.ts';
import type { Field } from '../core/model/entity.ts';
import type { Connection } from './database.ts';

/** What differs between the two databases. Functions named `nf_…` exist in both. */
export interface Dialect {
  name: 'sqlite' | 'postgres';
  /** SQLite keeps a decimal as an integer at its column's scale, and computes on text. */
  scalesDecimals: boolean;
  /** Column types for the product's own tables. */
  types: { text: string; integer: string; bytes: string };
  tableOptions: string;
  /** The indexes that each entity's table has besides its primary key, as written after the table's name. */
  idIndexes: string[];
  columnType(field: Field): string;
  /** Gives a parameter, or a JSON array's element, its type. */
  typed(sql: string, type: Type): string;
  /** Makes text compare by code point. */
  byCodePoint(sql: string): string;
  /** Turns a value into a cell that `cellDecoder` reads, also inside JSON. */
  cell(sql: string, type: Type): string;
  /** A table of a JSON array, with the columns `value` and `key`, its position. */
  elements(json: string, alias: string): string;
  jsonArray(cells: string[]): string;
  /** Aggregates cells into a JSON array. */
  jsonList(cell: string, order: string): string;
  /** Aggregates numbers exactly; `scale` is that of scaled integers. Gives 0 for no rows. */
  sum(sql: string, scale: number | undefined): string;
  /** Rewrites a pattern for `nf_matches`. */
  pattern(pattern: string): string;
  /**
   * A condition that always holds, and lets a long query be stopped. It is tested on each row, or
   * with `counter`, a whole number that differs from row to row, on some of them.
   */
  deadlineCheck(counter?: string): string;
  /** Tests an id against a subquery that is to be run first, whatever the planner expects of it. */
  among(id: string, subquery: string): string;
  /** A table of a subquery's rows, where the subquery may read the tables before it, and the cells of its `columns`, of which the last is an id. */
  forEach(subquery: string, columns: string[], alias: string): { from: string; cells: string[] };
  /** A table in a `WITH` clause in which a value is found quickly by its key. `rows` is a `FROM` clause. */
  byKey: {
    table(key: string, value: string, type: Type, rows: string): string;
    find(table: string, key: string, type: Type): string;
  };
  search: {
    /** Statements that make an empty index, in place of any that there is. */
    tables: string[];
    /** Statements on `$1`, a record's id, and `$2`, its entry as `stored` gives it. */
    put: string[];
    remove: string[];
    stored(entry: string): string;
    /** Brings into the index what is still waiting. A search finds it either way. */
    flush(transaction: Connection): Promise<void>;
    /** The ids of the records with a token that begins with one of the `prefixes` of `piece`. */
    matching(piece: string, prefixes: string[], parameter: (text: string) => string): string;
  };
  /** Statements that have the database's files cleared of deleted data after the commit. */
  afterErasing: string[];
  /**
   * The same statement, which the database plans once for all values of its parameters. It is for
   * those that name their index ranges, and so take longer to plan than to run.
   */
  plannedOnce(sql: string): string;
  /** Gives the name of every table and index. */
  listTables: string;
  listIndexes: string;
}
