import { v7 as uuid } from 'uuid';
import type { Model } from '../core/model/model.ts';
import type { Database } from '../store/database.ts';
import { install, revisionOf } from '../store/schema/install.ts';
import type { App } from './context.ts';
import { rescheduleAll } from './timers/schedule.ts';
import { writingOf } from './write/writing.ts';

export type AppOptions = Partial<Pick<App, 'clock' | 'newId' | 'sendsMail' | 'origin'>>;

/** Makes `model` the database's active specification. Ids rise with time, so they keep creation order. */
export async function openApp(
  model: Model,
  database: Database,
  options: AppOptions = {},
): Promise<App> {
  const defaults = {
    clock: Date.now,
    newId: () => uuid(),
    sendsMail: false,
    origin: 'http://localhost',
  };
  const app: App = { model, database, revision: revisionOf(model), ...defaults, ...options };
  await database.transaction(
    async (transaction) => {
      if (await install(transaction, model))
        await rescheduleAll(writingOf(app, 'system', transaction));
    },
    { exclusive: true },
  );
  return app;
}
