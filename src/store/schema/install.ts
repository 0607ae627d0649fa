import type { Model } from '../../core/model/model.ts';
import { type Connection, DatabaseFault, type Reader } from '../database.ts';
import { syncIndexes } from './indexes.ts';
import { layoutChanges, layoutOf } from './layout.ts';
import { digest } from './names.ts';
import { createOwnTables } from './own-tables.ts';
import { createTables, tablesOf } from './record-tables.ts';

export const STORAGE_FORMAT = 1;

/** SQL for the revision of the specification that the database holds. */
export const ACTIVE_REVISION = "(SELECT value FROM nf_meta WHERE name = 'revision')";

export class LayoutChanged extends DatabaseFault {
  constructor(readonly changes: string[]) {
    super(
      [
        'The specification changes what this database already stores:',
        ...changes.map((change) => `  - ${change}`),
        'Ninefold cannot migrate stored data yet, and has changed nothing. Undo these changes, or use a new database.',
      ].join('\n'),
    );
  }
}

export function revisionOf(model: Model): string {
  return digest(JSON.stringify(model.sources.map((source) => source.text)));
}

async function tableNames(reader: Reader): Promise<string[]> {
  return (await reader.cells(reader.dialect.listTables)).map(([name]) => String(name));
}

/** Undefined for a database that holds no application yet. */
export async function readMeta(reader: Reader): Promise<Record<string, string> | undefined> {
  if (!(await tableNames(reader)).includes('nf_meta')) return undefined;
  const meta = Object.fromEntries(await reader.cells('SELECT name, value FROM nf_meta'));
  if (Number(meta.format) <= STORAGE_FORMAT) return meta;
  throw new DatabaseFault(
    `This database has storage format ${meta.format}, from a newer Ninefold. Upgrade to open it.`,
  );
}

export async function writeMeta(
  transaction: Connection,
  entries: Record<string, string>,
): Promise<void> {
  const sql =
    'INSERT INTO nf_meta (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2';
  for (const entry of Object.entries(entries)) await transaction.run(sql, entry);
}

async function createSchema(transaction: Connection, model: Model): Promise<void> {
  const { dialect } = transaction;
  const tables = model.entities.flatMap((entity) => tablesOf(entity, dialect));
  const existing = (await tableNames(transaction)).map((name) => name.toLowerCase());
  const taken = tables.find(({ name }) => existing.includes(name.toLowerCase()));
  if (taken)
    throw new DatabaseFault(
      `This database has a table ${taken.name} that is not Ninefold's. Use an empty one.`,
    );
  for (const statement of [...createOwnTables(dialect), ...createTables(tables, dialect)]) {
    await transaction.run(statement);
  }
}

async function installFunctions(
  transaction: Connection,
  installed: string | undefined,
): Promise<void> {
  if (transaction.dialect.name !== 'postgres') return;
  const script = (await import('../postgres/functions.ts')).FUNCTION_DEFINITIONS.join(';\n');
  if (digest(script) === installed) return;
  await transaction.run(script);
  await writeMeta(transaction, { functions: digest(script) });
}

/**
 * Makes `model` the database's active specification, within an exclusive transaction.
 * Says whether it took the place of another.
 */
export async function install(transaction: Connection, model: Model): Promise<boolean> {
  const meta = await readMeta(transaction);
  const layout = layoutOf(model);
  const changes = meta ? layoutChanges(JSON.parse(meta.layout ?? '{}'), layout) : [];
  if (changes.length > 0) throw new LayoutChanged(changes);
  if (!meta) await createSchema(transaction, model);
  await installFunctions(transaction, meta?.functions);
  await syncIndexes(transaction, model);
  if (meta?.revision === revisionOf(model)) return false;
  await writeMeta(transaction, {
    format: String(STORAGE_FORMAT),
    revision: revisionOf(model),
    specification: JSON.stringify(model.sources),
    layout: JSON.stringify(layout),
  });
  return meta !== undefined;
}
