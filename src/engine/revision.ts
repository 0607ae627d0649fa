import { refusal } from '../core/errors.ts';
import type { Connection, Reader } from '../store/database.ts';
import { ACTIVE_REVISION } from '../store/tables/meta.ts';
import type { App } from './context.ts';

export function requireRevision(app: App, active: unknown): void {
  if (active === app.revision) return;
  throw refusal('UNAVAILABLE', (m) => m.requests.outdatedProcess);
}

export async function requireCurrent(app: App, reader: Reader = app.database): Promise<void> {
  requireRevision(app, (await reader.cells(`SELECT ${ACTIVE_REVISION}`))[0]?.[0]);
}

/** Runs a transaction, but refuses if the database has been migrated past this process's specification. */
export function transact<Result>(
  app: App,
  work: (transaction: Connection) => Promise<Result>,
): Promise<Result> {
  return app.database.transaction(async (transaction) => {
    await requireCurrent(app, transaction);
    return work(transaction);
  });
}
