import type { Dialect } from '../dialect.ts';
import { deadlineCheck } from './deadline-check.ts';

// The full-text index writes a segment at every savepoint, which would mean one for each write of
// a group. So changes wait in a temporary table, which follows rollbacks, until just before the commit.

export const WAITING_TABLE = 'CREATE TEMP TABLE nf_unindexed (record TEXT PRIMARY KEY, words TEXT)';
export const ANY_WAITING = 'SELECT 1 FROM nf_unindexed LIMIT 1';

const INDEXED = 'nf_unindexed u CROSS JOIN nf_search s ON s.record = u.record';

export const search: Dialect['search'] = {
  tables: [
    'CREATE TABLE nf_search (id INTEGER PRIMARY KEY, record TEXT NOT NULL UNIQUE) STRICT',
    `CREATE VIRTUAL TABLE nf_search_words USING fts5(words, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '.:'")`,
  ],
  put: 'REPLACE INTO nf_unindexed (record, words) VALUES ($1, $2)',
  remove: 'REPLACE INTO nf_unindexed (record) VALUES ($1)',
  flush: [
    `DELETE FROM nf_search_words WHERE rowid IN (SELECT s.id FROM ${INDEXED})`,
    'DELETE FROM nf_search WHERE record IN (SELECT record FROM nf_unindexed)',
    'INSERT INTO nf_search (record) SELECT record FROM nf_unindexed WHERE words IS NOT NULL',
    `INSERT INTO nf_search_words (rowid, words) SELECT s.id, u.words FROM ${INDEXED} ORDER BY s.id`,
    'DELETE FROM nf_unindexed',
  ],
  matching: (query) =>
    `SELECT record FROM nf_search WHERE id IN (SELECT rowid FROM nf_search_words WHERE nf_search_words MATCH ${query} AND ${deadlineCheck('nf_search_words._rowid_')})`,
  anyPrefix: (tokens) => tokens.map((token) => `"${token}"*`).join(' OR '),
};
