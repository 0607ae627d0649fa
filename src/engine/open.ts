import { v7 as uuid } from 'uuid';
import { firstValuesOf } from '../core/model/editable-constants.ts';
import type { Model } from '../core/model/model.ts';
import type { Database } from '../store/database.ts';
import { revisionOf } from '../store/schema/install.ts';
import type { App } from './context.ts';
import { migrate } from './migration/migrate.ts';
import { type Change, MigrationRefused } from './migration/plan.ts';
import { refreshConstants } from './revision.ts';

/** The origin of links until a server has an address. */
export const UNSERVED_ORIGIN = 'http://localhost';

export type AppOptions = Partial<Pick<App, 'clock' | 'newId' | 'sendsMail' | 'origin' | 'observe'>>;

/** Does not touch the database. Ids rise with time, so they keep creation order. */
export function appOf(model: Model, database: Database, options: AppOptions = {}): App {
  const defaults = {
    clock: Date.now,
    newId: () => uuid(),
    sendsMail: false,
    origin: UNSERVED_ORIGIN,
    constants: firstValuesOf(model),
  };
  return { model, database, revision: revisionOf(model), ...defaults, ...options };
}

/**
 * Makes `model` the database's active specification, unless that would lose data.
 * `onMigrated` is told what changed, if it took the place of another.
 */
export async function openApp(
  model: Model,
  database: Database,
  options?: AppOptions,
  onMigrated?: (changes: Change[]) => void,
): Promise<App> {
  const app = appOf(model, database, options);
  const { outcome, changes } = await migrate(app);
  if (outcome === 'refused') throw new MigrationRefused(changes);
  if (outcome === 'applied') onMigrated?.(changes);
  await refreshConstants(app);
  return app;
}
