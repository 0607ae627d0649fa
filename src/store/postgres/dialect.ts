import type { Type } from '../../core/expression/tree.ts';
import { typeOfField } from '../../core/expression/types.ts';
import type { Dialect } from '../dialect.ts';
import { tokensOf } from '../search/tokens.ts';
import { postgresPattern } from './pattern.ts';

const TEXT = 'text COLLATE "C"';

export const SQL_TYPES: Partial<Record<Type['kind'], string>> = {
  number: 'numeric',
  boolean: 'boolean',
  date: 'date',
  datetime: 'timestamptz',
  duration: 'bigint',
  list: 'jsonb',
};

export const postgres: Dialect = {
  name: 'postgres',
  scalesDecimals: false,
  types: { text: TEXT, integer: 'bigint', bytes: 'bytea' },
  tableOptions: '',
  // A write that looks a record up conflicts with writes to all others on the same index page. Ids rise
  // with time, so the primary key has the records in use on a few pages. A sparse hash index spreads them.
  idIndexes: ['USING hash (id) WITH (fillfactor = 20)'],
  columnType(field) {
    const type = typeOfField(field, '');
    return type.kind === 'number' ? `numeric(18, ${type.scale})` : (SQL_TYPES[type.kind] ?? TEXT);
  },
  typed: (sql, type) => `${sql}::${SQL_TYPES[type.kind] ?? 'text'}`,
  byCodePoint: (sql) => `(${sql}) COLLATE "C"`,
  cell(sql, type) {
    if (type.kind === 'date') return `nf_dateText(${sql})`;
    return type.kind === 'datetime' ? `nf_timeText(${sql})` : `(${sql})::text`;
  },
  elements: (json, alias) =>
    `jsonb_array_elements_text((${json})::jsonb) WITH ORDINALITY ${alias}(value, key)`,
  jsonArray: (cells) =>
    `to_json(ARRAY[${cells.map((cell) => `(${cell})::text COLLATE "C"`).join(', ')}])::text`,
  jsonList: (cell, order) => `coalesce(json_agg(${cell} ORDER BY ${order})::text, '[]')`,
  sum: (sql) => `coalesce(sum(${sql}), 0)::numeric`,
  pattern: postgresPattern,
  deadlineCheck: () => 'TRUE',
  among: (id, subquery) => `${id} = ANY(ARRAY(${subquery}))`,
  forEach: (subquery, columns, alias) => ({
    from: `LATERAL (${subquery}) ${alias}`,
    cells: columns.map((column) => `${alias}.${column}`),
  }),
  // PostgreSQL would read the whole table for each key, so it has one row, with a JSON object.
  byKey: {
    table: (key, value, type, rows) =>
      `SELECT jsonb_object_agg(${key}, ${postgres.cell(value, type)}) AS v ${rows}`,
    find: (table, key, type) => postgres.typed(`((SELECT v FROM ${table}) ->> ${key})`, type),
  },
  // PostgreSQL keeps a plan once knowing the values gains it nothing, and it does not look into a subquery for them.
  plannedOnce: (sql) => sql.replace(/\$\d+::\w+/g, '(SELECT $&)'),
  search: {
    tables: [
      'DROP TABLE IF EXISTS nf_search',
      `CREATE TABLE nf_search (record ${TEXT} PRIMARY KEY, words tsvector NOT NULL)`,
      'CREATE INDEX nf_search_words ON nf_search USING gin (words)',
    ],
    put: [
      `INSERT INTO nf_search (record, words) VALUES ($1, array_to_tsvector(string_to_array($2, ' ')))
      ON CONFLICT (record) DO UPDATE SET words = excluded.words`,
    ],
    remove: ['DELETE FROM nf_search WHERE record = $1'],
    stored: tokensOf,
    flush: async () => undefined,
    matching(_, prefixes, parameter) {
      const query = parameter(prefixes.map((prefix) => `'${prefix}':*`).join(' | '));
      return `SELECT record FROM nf_search WHERE words @@ ${query}::tsquery`;
    },
  },
  afterErasing: [],
  listTables:
    "SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename <> 'nf_tallies'",
  listIndexes: 'SELECT indexname FROM pg_indexes WHERE schemaname = current_schema()',
};
