import { memoize } from '../../core/memo.ts';
import type { Model } from '../../core/model/model.ts';
import { type Connection, DatabaseFault, type Reader } from '../database.ts';
import { type Layout, layoutOf, parseLayout } from './layout.ts';
import { digest } from './names.ts';
import { createOwnTables } from './own-tables.ts';
import type { Table } from './record-tables.ts';

export const STORAGE_FORMAT = 1;

/** SQL for the revision of the specification that the database holds. */
export const ACTIVE_REVISION = "(SELECT value FROM nf_meta WHERE name = 'revision')";

export type Meta = Record<string, string>;

export function revisionOf(model: Model): string {
  return digest(JSON.stringify(model.sources.map((source) => source.text)));
}

export async function tableNames(reader: Reader): Promise<string[]> {
  return (await reader.cells(reader.dialect.listTables)).map(([name]) => String(name));
}

/** Undefined for a database that holds no application yet. */
export async function readMeta(reader: Reader): Promise<Meta | undefined> {
  if (!(await tableNames(reader)).includes('nf_meta')) return undefined;
  const meta = Object.fromEntries(await reader.cells('SELECT name, value FROM nf_meta'));
  if (Number(meta.format) <= STORAGE_FORMAT) return meta;
  throw new DatabaseFault(
    `This database has storage format ${meta.format}, from a newer Ninefold. Upgrade to open it.`,
  );
}

export function storedLayout(meta: Meta): Layout {
  const layout = parseLayout(meta.layout);
  if (layout) return layout;
  throw new DatabaseFault(
    "This database's description of its own tables, in nf_meta, is damaged. Restore a backup.",
  );
}

export async function writeMeta(transaction: Connection, entries: Meta): Promise<void> {
  const sql =
    'INSERT INTO nf_meta (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2';
  for (const entry of Object.entries(entries)) await transaction.run(sql, entry);
}

/** What nf_meta holds while `model` is the active specification. */
export const metaOf = memoize(
  (model: Model): Meta => ({
    format: String(STORAGE_FORMAT),
    revision: revisionOf(model),
    specification: JSON.stringify(model.sources),
    layout: JSON.stringify(layoutOf(model)),
  }),
);

export async function requireFreeNames(reader: Reader, tables: Pick<Table, 'name'>[]) {
  const existing = (await tableNames(reader)).map((name) => name.toLowerCase());
  const taken = tables.find(({ name }) => existing.includes(name.toLowerCase()));
  if (taken)
    throw new DatabaseFault(
      `This database has a table ${taken.name} that is not Ninefold's. Rename it, or use an empty database.`,
    );
}

/** Creates whichever of the product's own tables and functions are missing or out of date. */
export async function installOwn(transaction: Connection, meta: Meta | undefined): Promise<void> {
  const { dialect } = transaction;
  const indexes = (await transaction.cells(dialect.listIndexes)).map(([name]) => String(name));
  for (const statement of createOwnTables(dialect, [
    ...(await tableNames(transaction)),
    ...indexes,
  ]))
    await transaction.run(statement);
  if (dialect.name !== 'postgres') return;
  const script = (await import('../postgres/functions.ts')).FUNCTION_DEFINITIONS.join(';\n');
  if (digest(script) === meta?.functions) return;
  await transaction.run(script);
  await writeMeta(transaction, { functions: digest(script) });
}

/** For an error of the database's own, as when a view of the operator's depends on a column. */
export function explainedAs(work: string, error: unknown): unknown {
  const { code, message } = error as { code?: unknown; message?: string };
  if (!/^(SQLITE_[A-Z_]+|\d[0-9A-Z]{4})$/.test(String(code))) return error;
  return new DatabaseFault(`The database refused the ${work}, and was not changed: ${message}.`);
}
