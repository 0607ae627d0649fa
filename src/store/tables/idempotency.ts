import type { Connection, Reader } from '../database.ts';
import { type JsonRewrite, rewriteJson } from '../migration/pages.ts';
import { firstOf, removeBy } from './table.ts';

/** The result of a write, kept so that a repeat under the same key gets it again. */
export interface IdempotencyRow {
  caller: string;
  key: string;
  /** A hash of what was asked. */
  request: string;
  /** JSON. */
  result: string;
  at: string;
}

export const idempotencyTable = {
  find: (reader: Reader, caller: string, key: string, since: string) =>
    firstOf(
      reader.rows<IdempotencyRow>(
        'SELECT * FROM nf_idempotency WHERE caller = $1 AND key = $2 AND at > $3',
        [caller, key, since],
      ),
    ),

  put: (transaction: Connection, { caller, key, request, result, at }: IdempotencyRow) =>
    transaction.run(
      `INSERT INTO nf_idempotency (caller, key, request, result, at) VALUES ($1, $2, $3, $4, $5)
       ON CONFLICT (caller, key) DO UPDATE SET request = $3, result = $4, at = $5`,
      [caller, key, request, result, at],
    ),

  removeBefore: (transaction: Connection, time: string) =>
    transaction.run('DELETE FROM nf_idempotency WHERE at < $1', [time]),

  removeCaller: removeBy('nf_idempotency', 'caller'),

  rewriteResults: (transaction: Connection, rewrite: JsonRewrite) =>
    rewriteJson(
      transaction,
      { table: 'nf_idempotency', key: ['caller', 'key'], column: 'result' },
      rewrite,
    ),
};
