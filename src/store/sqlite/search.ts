import { setImmediate } from 'node:timers/promises';
import type { Connection } from '../database.ts';
import type { Dialect } from '../dialect.ts';
import { tokensOf } from '../search/tokens.ts';
import { deadlineCheck } from './deadline-check.ts';

// The full-text index writes a segment at every commit and savepoint, and later merges them, which
// is far cheaper for hundreds of records than for one. So entries wait in an ordinary table until
// there are enough of them, and a search reads that table as well. There, an entry overrides what
// the index has of its record, and a null removes the record.

/** An entry's `position` is the size of all entries up to it, each counted with this much more. */
const ENTRY_OVERHEAD = 200;
const MOST_WAITING = 120_000;
const FLUSHED_AT_ONCE = 2 * MOST_WAITING;
const WAITING_SIZE = '(SELECT coalesce(max(position), 0) FROM nf_search_waiting)';
export const IS_FLUSH_DUE = `SELECT 1 WHERE ${WAITING_SIZE} > ${MOST_WAITING}`;
export const HAS_WAITING_TABLE = "SELECT 1 FROM sqlite_schema WHERE name = 'nf_search_waiting'";

const INDEXED = 'nf_search_waiting w CROSS JOIN nf_search s ON s.record = w.record';
/** `REPLACE` would have SQLite keep a journal for the statement, which takes longer than all else in an import. */
const wait = (entry: string, size: string) => [
  'DELETE FROM nf_search_waiting WHERE record = $1',
  `INSERT INTO nf_search_waiting VALUES (${WAITING_SIZE} + ${ENTRY_OVERHEAD} + ${size}, $1, ${entry})`,
];

/** Whether one of an entry's tokens begins with one of `prefixes`, which stand between spaces. */
export function hasPrefix(entry: string, prefixes: string): boolean {
  const tokens = ` ${tokensOf(entry)}`;
  return prefixes.split(' ').some((prefix) => tokens.includes(` ${prefix}`));
}

const FLUSHED = `${INDEXED} WHERE w.position <= $1`;

/** Moves the entries up to a position. */
const FLUSH = [
  `DELETE FROM nf_search_words WHERE rowid IN (SELECT s.id FROM ${FLUSHED})`,
  'DELETE FROM nf_search WHERE record IN (SELECT record FROM nf_search_waiting WHERE position <= $1)',
  'INSERT INTO nf_search (record) SELECT record FROM nf_search_waiting WHERE position <= $1 AND entry IS NOT NULL ORDER BY position',
  `INSERT INTO nf_search_words (rowid, words) SELECT s.id, nf_tokens(w.entry) FROM ${FLUSHED} ORDER BY w.position`,
  'DELETE FROM nf_search_waiting WHERE position <= $1',
];

/** A large write leaves many entries. They are moved in parts, between which other requests are answered. */
async function flush(transaction: Connection): Promise<void> {
  const [cells] = await transaction.cells(`SELECT ${WAITING_SIZE}`);
  for (let start = 0; start < Number(cells?.[0]); start += FLUSHED_AT_ONCE) {
    if (start > 0) await setImmediate();
    for (const sql of FLUSH) await transaction.run(sql, [start + FLUSHED_AT_ONCE]);
  }
}

export const search: Dialect['search'] = {
  tables: [
    ...['nf_search', 'nf_search_words', 'nf_search_waiting'].map(
      (name) => `DROP TABLE IF EXISTS ${name}`,
    ),
    'CREATE TABLE nf_search (id INTEGER PRIMARY KEY, record TEXT NOT NULL UNIQUE) STRICT',
    `CREATE VIRTUAL TABLE nf_search_words USING fts5(words, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '.:'")`,
    'CREATE TABLE nf_search_waiting (position INTEGER PRIMARY KEY, record TEXT NOT NULL UNIQUE, entry TEXT) STRICT',
  ],
  put: wait('$2', 'length($2)'),
  remove: wait('NULL', '0'),
  stored: (entry) => entry,
  flush,
  matching(piece, prefixes, parameter) {
    const query = parameter(prefixes.map((prefix) => `"${prefix}"*`).join(' OR '));
    const found = `SELECT rowid FROM nf_search_words WHERE nf_search_words MATCH ${query} AND ${deadlineCheck('nf_search_words._rowid_')}`;
    // Few entries have the piece at all, and only theirs are worth turning into tokens.
    const mayHave = `instr(replace(entry, '-', ''), ${parameter(piece)})`;
    const has = `${deadlineCheck()} AND nf_hasPrefix(entry, ${parameter(prefixes.join(' '))})`;
    return `SELECT record FROM nf_search WHERE id IN (${found}) AND record NOT IN (SELECT record FROM nf_search_waiting)
      UNION ALL SELECT record FROM nf_search_waiting WHERE CASE WHEN ${mayHave} THEN ${has} END`;
  },
};
