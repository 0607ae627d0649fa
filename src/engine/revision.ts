import { refusal } from '../core/errors.ts';
import type { Connection, Purpose, Reader } from '../store/database.ts';
import { ACTIVE_REVISION } from '../store/tables/meta.ts';
import { adoptEdits, hasEditableConstants, STORED_EDITS } from './constants/current.ts';
import type { App } from './context.ts';

const REVISION = `SELECT ${ACTIVE_REVISION}`;
const REVISION_AND_EDITS = `${REVISION}, ${STORED_EDITS}`;

export function requireRevision(app: App, active: unknown): void {
  if (active === app.revision) return;
  throw refusal('UNAVAILABLE', (m) => m.requests.outdatedProcess);
}

/** Refuses if this process's specification is outdated, and takes up the edited constants. */
export async function requireCurrent(app: App, reader: Reader = app.database): Promise<void> {
  const readsEdits = hasEditableConstants(app);
  const [cells] = await reader.cells(readsEdits ? REVISION_AND_EDITS : REVISION);
  requireRevision(app, cells?.[0]);
  if (readsEdits) adoptEdits(app, cells?.[1]);
}

/** For work that has no other reason to call `requireCurrent`. */
export async function refreshConstants(app: App): Promise<void> {
  if (hasEditableConstants(app)) await requireCurrent(app);
}

/** Runs a transaction, but refuses if the database has been migrated past this process's specification. */
export function transact<Result>(
  app: App,
  work: (transaction: Connection) => Promise<Result>,
  purpose?: Purpose,
): Promise<Result> {
  return app.database.transaction(
    async (transaction) => {
      await requireCurrent(app, transaction);
      return work(transaction);
    },
    { purpose },
  );
}
