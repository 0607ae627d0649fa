import { emptyValue } from '../../core/fields/read-value.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Connection } from '../database.ts';
import { encodeField } from '../rows.ts';
import { dropIndexes } from '../schema/indexes.ts';
import { requireFreeNames } from '../schema/install.ts';
import { hasColumn, table, tableName } from '../schema/names.ts';
import { createTables, foreignKey, type Table, tablesOf } from '../schema/record-tables.ts';
import { type EntityMatch, isKeptEntity, isKeptField, withCells } from './match.ts';

// Tables are only ever altered, never rebuilt, so the rows that point at them are never touched.

/** The columns that come and go with a built-in field. */
const COMPANIONS = new Map([
  ['state', '_stay'],
  ['number', '_serial'],
]);

export async function dropColumn(transaction: Connection, owner: string[], column: string) {
  // PostgreSQL drops a column's indexes with it.
  if (transaction.dialect.name === 'sqlite') {
    await dropIndexes(transaction, tableName(...owner), (creation) =>
      creation.slice(creation.indexOf('(')).includes(`"${column}"`),
    );
  }
  await transaction.run(`ALTER TABLE ${table(...owner)} DROP COLUMN "${column}"`);
}

/** The tables that stay, by their former name. */
function keptTables(matches: EntityMatch[]): Map<string, string> {
  return new Map(
    matches.filter(isKeptEntity).flatMap(({ from, to, fields }): [string, string][] => [
      [tableName(from.name), tableName(to.name)],
      ...withCells(fields)
        .filter(isKeptField)
        .filter((field) => !hasColumn(field.from))
        .map((field): [string, string] => [
          tableName(...field.formerOwner, field.from.name),
          tableName(...field.owner, field.to.name),
        ]),
    ]),
  );
}

const fieldsIn = (matches: EntityMatch[]) => matches.flatMap(({ fields }) => withCells(fields));

async function dropRemoved(transaction: Connection, matches: EntityMatch[], gone: Table[]) {
  for (const { from, to, formerOwner } of fieldsIn(matches)) {
    if (!from || to || !hasColumn(from)) continue;
    for (const column of [from.name, COMPANIONS.get(from.name) ?? []].flat())
      await dropColumn(transaction, formerOwner, column);
  }
  // Owned tables go before their owners. PostgreSQL takes tables that point at each other only together.
  const names = gone.map(({ name }) => `"${name}"`).reverse();
  const isTogether = transaction.dialect.name === 'postgres' && names.length > 0;
  for (const name of isTogether ? [names.join(', ')] : names)
    await transaction.run(`DROP TABLE ${name}`);
}

async function renameKept(transaction: Connection, matches: EntityMatch[]) {
  for (const [former, name] of keptTables(matches)) {
    if (former === name) continue;
    // To SQLite, names that differ only by case are one name.
    await transaction.run(`ALTER TABLE "${former}" RENAME TO nf_renamed`);
    await requireFreeNames(transaction, [{ name }]);
    await transaction.run(`ALTER TABLE nf_renamed RENAME TO "${name}"`);
  }
  for (const { from, to, owner } of fieldsIn(matches).filter(isKeptField)) {
    if (from.name !== to.name && hasColumn(from)) {
      await transaction.run(
        `ALTER TABLE ${table(...owner)} RENAME COLUMN "${from.name}" TO "${to.name}"`,
      );
    }
  }
}

async function addColumns(transaction: Connection, matches: EntityMatch[], tables: Table[]) {
  const { dialect } = transaction;
  for (const { from, to, owner } of fieldsIn(matches)) {
    if (!to || !hasColumn(to) || (from && hasColumn(from))) continue;
    const columns = tables
      .find(({ name }) => name === tableName(...owner))
      ?.columns.filter(({ name }) => name === to.name || name === COMPANIONS.get(to.name));
    for (const { name, type, references } of columns ?? []) {
      await transaction.run(
        `ALTER TABLE ${table(...owner)} ADD COLUMN "${name}" ${type}${references ? ` ${foreignKey(references)}` : ''}`,
      );
    }
    if (emptyValue(to) !== null) {
      await transaction.run(`UPDATE ${table(...owner)} SET "${to.name}" = $1`, [
        encodeField(to, emptyValue(to), dialect),
      ]);
    }
  }
}

/** Drops, renames and adds tables and columns. Kept fields still hold their former values afterwards. */
export async function alterTables(transaction: Connection, matches: EntityMatch[]): Promise<void> {
  const { dialect } = transaction;
  const tablesFor = (entity?: Entity) => (entity ? tablesOf(entity, dialect) : []);
  const kept = keptTables(matches);
  const gone = matches.flatMap(({ from }) => tablesFor(from)).filter(({ name }) => !kept.has(name));
  await dropRemoved(transaction, matches, gone);
  await renameKept(transaction, matches);
  const tables = matches.flatMap(({ to }) => tablesFor(to));
  const keptNames = new Set(kept.values());
  const added = tables.filter(({ name }) => !keptNames.has(name));
  await requireFreeNames(transaction, added);
  for (const statement of createTables(added, dialect)) await transaction.run(statement);
  await addColumns(transaction, matches, tables);
}
