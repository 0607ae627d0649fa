import { DAY } from '../core/values/duration.ts';
import type { Connection } from '../store/database.ts';
import { arrivalsTable } from '../store/tables/arrivals.ts';
import { auditTable } from '../store/tables/audit.ts';
import { credentialsTable } from '../store/tables/credentials.ts';
import { filesTable } from '../store/tables/files.ts';
import { idempotencyTable } from '../store/tables/idempotency.ts';
import { linksTable, unsentLinksTable } from '../store/tables/links.ts';
import { outboxTable } from '../store/tables/outbox.ts';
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
  const chores: [(transaction: Connection, before: string) => Promise<unknown>, number][] = [
    [idempotencyTable.removeBefore, KEYS_KEPT_MS],
    [credentialsTable.removeExpired, 0],
    [auditTable.removeSignIns, SIGN_INS_KEPT_MS],
    [outboxTable.removeFinished, FINISHED_CALLS_KEPT_MS],
    [arrivalsTable.removeBefore, FINISHED_CALLS_KEPT_MS],
    [linksTable.removeExpired, 0],
    [unsentLinksTable.removeBefore, KEYS_KEPT_MS],
    [filesTable.removeUnused, LOOSE_FILES_KEPT_MS],
  ];
  for (const [remove, kept] of chores)
    await transact(app, (transaction) => remove(transaction, ago(kept)));
}
