import type { Connection, Parameter } from '../../store/database.ts';
import {
  type EntityMatch,
  isKeptEntity,
  isKeptField,
  isRenamed,
  isReshaped,
  type KeptEntity,
  type KeptField,
} from '../../store/migration/match.ts';
import { pagesOf, type Scan, updatePage } from '../../store/migration/pages.ts';
import { table } from '../../store/schema/names.ts';
import { unindexRecord } from '../../store/search.ts';
import type { Writing } from '../write/writing.ts';
import { releaseFiles } from './files.ts';
import { RETIRED, rewriteFields, rewriteValue, type Written } from './written-values.ts';

// Every place outside an entity's own tables that spells out its name, its fields or their values.

const KEPT_FOR_EVER = ['nf_history', 'nf_comments'];
const NAMING_ENTITIES = [
  ...KEPT_FOR_EVER,
  'nf_series',
  'nf_file_uses',
  'nf_timers',
  'nf_outbox',
  'nf_notifications',
];

async function renameIn(transaction: Connection, tables: string[], former: string, name: string) {
  for (const own of tables)
    await transaction.run(`UPDATE ${own} SET entity = $2 WHERE entity = $1`, [former, name]);
}

/** Before its tables are dropped. As with a deleted record, its history and comments stay. */
export async function forgetEntity(transaction: Connection, name: string): Promise<void> {
  for await (const page of pagesOf(transaction, { table: table(name), key: ['id'], columns: [] }))
    for (const [id] of page) await unindexRecord(transaction, String(id));
  await releaseFiles(transaction, name);
  await renameIn(transaction, KEPT_FOR_EVER, name, RETIRED + name);
  for (const own of ['nf_timers', 'nf_series'])
    await transaction.run(`DELETE FROM ${own} WHERE entity = $1`, [name]);
}

/** Rewrites the JSON in a column. `rewrite` gives undefined for a row that is none of its business. */
async function rewriteColumn(
  transaction: Connection,
  { column, ...scan }: Omit<Scan, 'columns'> & { column: string },
  rewrite: (json: Written) => Promise<Written | undefined> | Written,
): Promise<void> {
  for await (const page of pagesOf(transaction, { ...scan, columns: [column], size: 200 })) {
    const updates: Parameter[][] = [];
    for (const [text, ...key] of page as [string, ...Parameter[]][]) {
      const rewritten = JSON.stringify(await rewrite(JSON.parse(text))) ?? text;
      if (rewritten !== text) updates.push([rewritten, ...key]);
    }
    await updatePage(transaction, scan, column, updates);
  }
}

async function rewriteValues({ transaction, app }: Writing, { from, to, fields }: KeptEntity) {
  const value = (json: unknown, match: KeptField) =>
    rewriteValue(json, match, app.model.purpose.timezone);
  const change = (json: unknown, match: KeptField) => {
    // A record's first entry comes from null, whatever an empty value is for the type.
    const side = (held: unknown) =>
      held === null ? { json: null, isExact: true } : value(held, match);
    const [before, after] = [side((json as Written).from), side((json as Written).to)];
    return {
      json: { from: before.json, to: after.json },
      isExact: before.isExact && after.isExact,
    };
  };
  const view = (record: unknown): Written =>
    JSON.parse(JSON.stringify(rewriteFields(record as Written, fields, value)), (key, member) =>
      key.startsWith(RETIRED) ? undefined : member,
    );
  const ofEntity = { where: 'entity = $1', parameter: from.name };
  await rewriteColumn(
    transaction,
    { ...ofEntity, table: 'nf_history', key: ['record', 'version'], column: 'changes' },
    (changes) => rewriteFields(changes, fields, change),
  );
  // The author's function is deployed with the specification, and so reads the new names.
  const where = "entity = $1 AND kind = 'code'";
  await rewriteColumn(
    transaction,
    { ...ofEntity, where, table: 'nf_outbox', key: ['id'], column: 'payload' },
    (payload) => ({ ...payload, record: view(payload.record) }),
  );
  await rewriteColumn(
    transaction,
    { table: 'nf_idempotency', key: ['caller', 'key'], column: 'result' },
    async (result) => {
      const sql = `SELECT 1 FROM ${table(to.name)} WHERE id = $1`;
      const found = await transaction.cells(sql, [String(result.id)]);
      return found.length > 0 ? view(result) : undefined;
    },
  );
}

async function followFields(writing: Writing, match: KeptEntity): Promise<void> {
  const { transaction } = writing;
  const { name } = match.from;
  for (const { from, to } of match.fields)
    if (from && !to) await releaseFiles(transaction, name, from.name);
  for (const { from, to } of match.fields.filter(isKeptField).filter(isRenamed)) {
    const sql = 'UPDATE nf_file_uses SET field = $3 WHERE entity = $1 AND field = $2';
    await transaction.run(sql, [name, from.name, to.name]);
  }
  await rewriteValues(writing, match);
}

/** The audit log is left as it was written. */
export async function followRenames(writing: Writing, matches: EntityMatch[]): Promise<void> {
  for (const match of matches.filter(isKeptEntity)) {
    // Fields go first, while the database's statistics still know the entity by its name.
    if (match.fields.some(isReshaped)) await followFields(writing, match);
    if (isRenamed(match))
      await renameIn(writing.transaction, NAMING_ENTITIES, match.from.name, match.to.name);
  }
}
