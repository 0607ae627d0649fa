import type { Dialect } from '../dialect.ts';

const INTEGERS = ['integer', 'decimal', 'money', 'boolean', 'duration'];

/** The driver cannot interrupt a query, so every 64th row asks whether to go on. */
const pace = (alias: string) => `CASE WHEN ${alias}._rowid_ & 63 THEN TRUE ELSE nf_pace() END`;

export const sqlite: Dialect = {
  name: 'sqlite',
  scalesDecimals: true,
  types: { text: 'TEXT', integer: 'INTEGER', bytes: 'BLOB' },
  tableOptions: ' STRICT',
  columnType: (field) => (INTEGERS.includes(field.type) ? 'INTEGER' : 'TEXT'),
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
  pace,
  among: (id, subquery) => `${id} IN (${subquery})`,
  forEach: (subquery, alias) =>
    `json_each((SELECT json_group_array(id) FROM (${subquery}))) ${alias}`,
  search: {
    tables: [
      'CREATE TABLE nf_search (id INTEGER PRIMARY KEY, record TEXT NOT NULL UNIQUE) STRICT',
      `CREATE VIRTUAL TABLE nf_search_words USING fts5(words, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '.:'")`,
    ],
    add: [
      'INSERT INTO nf_search (record) VALUES ($1)',
      'INSERT INTO nf_search_words (rowid, words) VALUES (last_insert_rowid(), $2)',
    ],
    remove: [
      'DELETE FROM nf_search_words WHERE rowid = (SELECT id FROM nf_search WHERE record = $1)',
      'DELETE FROM nf_search WHERE record = $1',
    ],
    matching: (query) =>
      `SELECT record FROM nf_search WHERE id IN (SELECT rowid FROM nf_search_words WHERE nf_search_words MATCH ${query} AND ${pace('nf_search_words')})`,
    anyPrefix: (tokens) => tokens.map((token) => `"${token}"*`).join(' OR '),
  },
  listTables: "SELECT name FROM sqlite_schema WHERE type = 'table'",
  listIndexes: "SELECT name FROM sqlite_schema WHERE type = 'index'",
};
