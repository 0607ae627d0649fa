import { DAY } from '../core/values/duration.ts';
import type { App } from './context.ts';
import { transact } from './revision.ts';
import { KEYS_KEPT_MS } from './write/idempotency.ts';

const SIGN_INS_KEPT_MS = 90 * DAY;
const FINISHED_CALLS_KEPT_MS = 30 * DAY;
/** Long enough for a form that was left open over a weekend. */
const LOOSE_FILES_KEPT_MS = 7 * DAY;

/** Clears away what has expired. Records, history, comments and failed calls stay. */
export async function tidy(app: App): Promise<void> {
  const ago = (milliseconds: number) => new Date(app.clock() - milliseconds).toISOString();
  const loose =
    'SELECT id FROM nf_files WHERE at < $1 AND NOT EXISTS (SELECT 1 FROM nf_file_uses WHERE file = nf_files.id)';
  const chores: [string[], string][] = [
    [['DELETE FROM nf_idempotency WHERE at < $1'], ago(KEYS_KEPT_MS)],
    [['DELETE FROM nf_credentials WHERE expires_at < $1'], ago(0)],
    [
      ["DELETE FROM nf_audit WHERE event IN ('signedIn', 'signInFailed') AND at < $1"],
      ago(SIGN_INS_KEPT_MS),
    ],
    [
      ["DELETE FROM nf_outbox WHERE status IN ('delivered', 'cancelled') AND created_at < $1"],
      ago(FINISHED_CALLS_KEPT_MS),
    ],
    [
      [
        `DELETE FROM nf_file_chunks WHERE file IN (${loose})`,
        `DELETE FROM nf_files WHERE id IN (${loose})`,
      ],
      ago(LOOSE_FILES_KEPT_MS),
    ],
  ];
  for (const [statements, before] of chores) {
    await transact(app, async (transaction) => {
      for (const sql of statements) await transaction.run(sql, [before]);
    });
  }
}
