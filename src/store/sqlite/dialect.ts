import type { Type } from '../../core/expression/tree.ts';
import { typeOfField } from '../../core/expression/types.ts';
import type { Dialect } from '../dialect.ts';
import { deadlineCheck } from './deadline-check.ts';
import { ASK_FOR_REBUILD } from './rebuild.ts';
import { search } from './search.ts';

/** A number is kept as a whole count of its smallest unit, so that it sorts and adds up exactly. */
const COLUMN_TYPES: Record<Type['kind'], 'INTEGER' | 'TEXT'> = {
  number: 'INTEGER',
  boolean: 'INTEGER',
  duration: 'INTEGER',
  text: 'TEXT',
  date: 'TEXT',
  datetime: 'TEXT',
  time: 'TEXT',
  file: 'TEXT',
  record: 'TEXT',
  line: 'TEXT',
  list: 'TEXT',
  object: 'TEXT',
  dynamic: 'TEXT',
  null: 'TEXT',
};

/** SQLite has no lateral join, so the rows travel as a JSON object by id. A lone cell needs no array to parse. */
const forEach: Dialect['forEach'] = (subquery, columns, alias) => {
  const others = columns.slice(0, -1);
  const [packed, cells] =
    others.length === 1
      ? [others[0], [`${alias}.value`]]
      : [
          `json_array(${others.join(', ')})`,
          others.map((_, index) => `${alias}.value ->> ${index}`),
        ];
  return {
    from: `json_each((SELECT json_group_object(${columns.at(-1)}, ${packed}) FROM (${subquery}))) ${alias}`,
    cells: [...cells, `${alias}.key`],
  };
};

export const sqlite: Dialect = {
  name: 'sqlite',
  scalesDecimals: true,
  types: { text: 'TEXT', integer: 'INTEGER', bytes: 'BLOB' },
  tableOptions: ' STRICT',
  idIndexes: [],
  columnType: (field) => COLUMN_TYPES[typeOfField(field, '').kind],
  typed: (sql) => sql,
  byCodePoint: (sql) => sql,
  cell: (sql, type) => (type.kind === 'number' ? `CAST(${sql} AS TEXT)` : sql),
  elements: (json, alias) => `json_each(${json}) ${alias}`,
  jsonArray: (cells) => `json_array(${cells.join(', ')})`,
  jsonList: (cell, order) => `json_group_array(${cell} ORDER BY ${order})`,
  // SQLite's own sum overflows at 64 bits, so it adds the high and the low digits apart.
  sum: (sql, scale) =>
    scale === undefined
      ? `nf_sum(${sql})`
      : `nf_halves(coalesce(sum(${sql} / 1000000000), 0), coalesce(sum(${sql} % 1000000000), 0), ${scale})`,
  pattern: (pattern) => pattern,
  deadlineCheck,
  among: (id, subquery) => `${id} IN (${subquery})`,
  forEach,
  // SQLite makes an index for it as it goes.
  byKey: {
    table: (key, value, _, rows) => `SELECT ${key} AS k, ${value} AS v ${rows}`,
    find: (table, key) => `(SELECT ${table}.v FROM ${table} WHERE ${table}.k = ${key})`,
  },
  plannedOnce: (sql) => sql,
  search,
  afterErasing: [ASK_FOR_REBUILD],
  listTables: "SELECT name FROM sqlite_schema WHERE type = 'table'",
  listIndexes: "SELECT name FROM sqlite_schema WHERE type = 'index'",
};
