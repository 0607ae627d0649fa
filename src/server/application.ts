import { join } from 'node:path';
import type { Model } from '../core/model/model.ts';
import type { App } from '../engine/context.ts';
import { openApp } from '../engine/open.ts';
import { openDatabase } from '../store/open.ts';
import { appOptions } from './settings.ts';
import type { Environment } from './site.ts';

export function databaseLocation(
  folder: string,
  given: string | undefined,
  env: Environment,
): string {
  return given || env.DATABASE_URL || join(folder, '.ninefold', 'data.db');
}

/** Opens or creates an application's database, and makes `model` its active specification. */
export async function openStored(model: Model, location: string, env: Environment): Promise<App> {
  const options = appOptions(env);
  const database = await openDatabase(location);
  return openApp(model, database, options).catch(async (error) => {
    await database.close();
    throw error;
  });
}
