import { expect, onTestFinished, vi } from 'vitest';
import { run } from '../../src/cli/run.ts';
import { clientFor } from '../../src/engine/client.ts';
import { contextOf } from '../../src/engine/context.ts';
import { openFile } from '../../src/engine/files/storage.ts';
import { migrate } from '../../src/engine/migration/migrate.ts';
import { appOf, openApp } from '../../src/engine/open.ts';
import { openDatabase, openScratchDatabase } from '../../src/store/open.ts';
import { tableNames } from '../../src/store/schema/install.ts';
import { modelOf } from '../support/app.js';
import { temporaryFolder } from '../support/databases.js';

export function folder() {
  const { path, remove } = temporaryFolder();
  onTestFinished(remove);
  return path;
}

export async function emptyLocation(kind) {
  const { location, remove } = await kind.create();
  onTestFinished(remove);
  return location;
}

/** Every row of every table but the search index, whatever the order of the columns. */
export async function dump(database) {
  const names = (await tableNames(database)).filter((name) => !/^nf_(search|lock)/.test(name));
  const tables = {};
  for (const name of names.sort()) {
    const rows = await database.rows(`SELECT * FROM "${name}"`);
    tables[name] = rows.map((row) => JSON.stringify(Object.entries(row).sort())).sort();
  }
  return tables;
}

const SCHEMA = {
  sqlite: [
    `SELECT t.name, c.name, c.type, c."notnull", c.pk FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'`,
    `SELECT t.name, k."from", k."table", k.on_delete FROM sqlite_schema t, pragma_foreign_key_list(t.name) k WHERE t.type = 'table'`,
    "SELECT sql FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL",
  ],
  postgres: [
    `SELECT table_name, column_name, data_type, numeric_scale, is_nullable, collation_name
     FROM information_schema.columns WHERE table_schema = current_schema()`,
    `SELECT conrelid::regclass::text, pg_get_constraintdef(oid) FROM pg_constraint
     WHERE connamespace = current_schema()::regnamespace AND contype <> 'n'`,
    `SELECT indexname, tablename, replace(indexdef, schemaname, '') FROM pg_indexes
     WHERE schemaname = current_schema() AND indexname NOT LIKE '%pkey%'`,
  ],
};

/** Columns, keys and indexes, in no order. */
export async function schemaOf(database) {
  const parts = await Promise.all(SCHEMA[database.dialect.name].map((sql) => database.cells(sql)));
  return parts
    .flat()
    .map((cells) => cells.join(' '))
    .sort();
}

export async function expectFreshSchema({ model, database }, kind) {
  const fresh = await openScratchDatabase(kind.scratchUrl);
  try {
    await openApp(model, fresh);
    expect(await schemaOf(database)).toEqual(await schemaOf(fresh));
  } finally {
    await fresh.close();
  }
  if (database.dialect.name === 'sqlite')
    expect(await database.cells('SELECT * FROM pragma_foreign_key_check')).toEqual([]);
}

/** Every record with its history, and every attached file's bytes, as the engine reads them. */
export async function everything(app) {
  const [system, found] = [clientFor(app, () => 'system'), { files: {} }];
  for (const { name } of app.model.entities) {
    found[name] = [];
    for (let after; after !== null; ) {
      const page = await system.list(name, { sort: 'id', limit: 200, after });
      for (const record of page.items)
        found[name].push({ ...record, _history: (await system.history(name, record.id)).items });
      after = page.next;
    }
  }
  const attached = 'SELECT file FROM nf_file_uses WHERE removed_at IS NULL';
  for (const [id] of await app.database.cells(attached)) {
    const { file, content } = await openFile(contextOf(app, 'system'), id);
    const chunks = [];
    for await (const chunk of content) chunks.push(chunk);
    found.files[file.name] = Buffer.concat(chunks).toString('base64');
  }
  return found;
}

/** One database under changing specifications. Each is opened as a new process would open it. */
export class Live {
  time = Date.parse('2026-03-02T09:00:00Z');

  static async start(kind, source, location) {
    const live = new Live();
    Object.assign(live, { kind, location: location ?? (await emptyLocation(kind)) });
    onTestFinished(() => live.app?.database.close());
    await live.change(source);
    return live;
  }

  /** Gives the migration. Unless it was applied, asserts that nothing changed. */
  async attempt(source, options) {
    const database = await openDatabase(this.location);
    const app = appOf(modelOf(source), database, { clock: () => this.time });
    const before = [await dump(database), await schemaOf(database)];
    const migration = await migrate(app, options).catch(async (error) => error);
    if (['created', 'applied', 'current'].includes(migration.outcome)) {
      await this.app?.database.close();
      Object.assign(this, {
        app,
        outcome: migration.outcome,
        system: clientFor(app, () => 'system'),
      });
      return migration;
    }
    const after = [await dump(database), await schemaOf(database)];
    await database.close();
    if (migration instanceof Error && !migration.name.endsWith('Fault')) throw migration;
    expect(after).toEqual(before);
    if (migration instanceof Error) throw migration;
    return migration;
  }

  /** Applies a change, and gives its plan as lines. */
  async change(source, options) {
    const { outcome, changes } = await this.attempt(source, options);
    expect(outcome, JSON.stringify(changes, null, 1)).not.toBe('refused');
    if (outcome === 'applied') await expectFreshSchema(this.app, this.kind);
    return linesOf(changes);
  }

  /** Asserts that the change is refused, and gives what stands in its way. */
  async refused(source, options) {
    const { outcome, changes } = await this.attempt(source, options);
    expect(outcome).toBe('refused');
    return linesOf(changes.filter(({ effect }) => effect === 'loss' || effect === 'blocked'));
  }

  lose(source) {
    return this.change(source, ALLOW_LOSS);
  }

  async column(entity, field, request) {
    const { items } = await this.system.list(entity, { sort: 'id', ...request });
    return items.map((item) => item[field]);
  }
}

export const ALLOW_LOSS = { beforeLoss: async () => undefined };

const linesOf = (changes) =>
  changes.map(({ effect, subject, message }) => `${effect} ${subject}: ${message}`);

export async function ninefold(...args) {
  const output = { out: '', err: '' };
  vi.spyOn(console, 'log').mockImplementation((text) => {
    output.out += `${text}\n`;
  });
  vi.spyOn(console, 'error').mockImplementation((text) => {
    output.err += `${text}\n`;
  });
  try {
    return { status: await run(args), ...output };
  } finally {
    vi.restoreAllMocks();
  }
}
