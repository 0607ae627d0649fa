import type { Connection, Reader } from '../database.ts';
import { type JsonRewrite, rewriteJson } from '../migration/pages.ts';
import { insertInto, renameEntityIn } from './table.ts';

/** One step in a record's life. */
export interface HistoryRow {
  record: string;
  version: number;
  entity: string;
  at: string;
  person: string | null;
  action: string;
  /** JSON: `{ from, to }` for each field that changed. */
  changes: string;
}

const OF_RECORD = 'SELECT * FROM nf_history WHERE record = $1';

export const historyTable = {
  insert: insertInto<HistoryRow>('nf_history'),

  /** Oldest first. */
  after: (reader: Reader, record: string, version: number, limit: number) =>
    reader.rows<HistoryRow>(`${OF_RECORD} AND version > $2 ORDER BY version LIMIT $3`, [
      record,
      version,
      limit,
    ]),

  /** Oldest first. */
  before: (reader: Reader, record: string, version: number) =>
    reader.rows<HistoryRow>(`${OF_RECORD} AND version < $2 ORDER BY version`, [record, version]),

  /** Newest first. */
  latest: (reader: Reader, record: string, limit: number) =>
    reader.rows<HistoryRow>(`${OF_RECORD} ORDER BY version DESC LIMIT $2`, [record, limit]),

  rewriteChanges: (transaction: Connection, entity: string, rewrite: JsonRewrite) =>
    rewriteJson(
      transaction,
      {
        table: 'nf_history',
        key: ['record', 'version'],
        column: 'changes',
        where: 'entity = $1',
        parameter: entity,
      },
      rewrite,
    ),

  renameEntity: renameEntityIn('nf_history'),
};
