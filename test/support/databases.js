import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { describe } from 'vitest';
import { POSTGRES_URL } from './available.js';

export function temporaryFolder() {
  const path = mkdtempSync(join(tmpdir(), 'ninefold-'));
  return { path, remove: () => rmSync(path, { recursive: true, force: true }) };
}

async function onPostgres(sql) {
  const client = new pg.Client(POSTGRES_URL);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** For `describe.skipIf(skip)`. `create` gives the location of a new, empty database. */
export const DATABASES = [
  {
    name: 'SQLite',
    skip: false,
    scratchUrl: undefined,
    async create() {
      const { path, remove } = temporaryFolder();
      return { location: join(path, 'data.db'), remove };
    },
  },
  {
    name: 'PostgreSQL',
    skip: !POSTGRES_URL,
    scratchUrl: POSTGRES_URL,
    async create() {
      const schema = `test_${randomBytes(8).toString('hex')}`;
      await onPostgres(`CREATE SCHEMA ${schema}`);
      const url = new URL(POSTGRES_URL);
      url.searchParams.set('options', `-c search_path=${schema}`);
      return { location: url.href, remove: () => onPostgres(`DROP SCHEMA ${schema} CASCADE`) };
    },
  },
];

/** Runs a suite once on each database. */
export function onEachDatabase(suite) {
  for (const database of DATABASES)
    describe.skipIf(database.skip)(database.name, () => suite(database));
}
