import type { Field } from '../../core/model/entity.ts';
import type { Connection, Parameter } from '../database.ts';
import { table } from '../schema/names.ts';
import { lowerCell, lowerColumn } from '../schema/unique-columns.ts';
import { dropColumn } from './alter.ts';
import { type FieldMatch, isReshaped, type KeptEntity } from './match.ts';
import { pagesOf, updatePage } from './pages.ts';

// The lower-case column of a field with `ignoreCase` follows from the field. Unless the field stays
// as it is, a migration drops that column first, and makes it anew once the values are converted.

const keepsColumn = (match: FieldMatch) =>
  match.from?.ignoreCase && match.to?.ignoreCase && !isReshaped(match);

/** Runs while the table still has its former name. */
export async function dropLowerColumns(transaction: Connection, { from, fields }: KeptEntity) {
  for (const match of fields) {
    if (match.from?.ignoreCase && !keepsColumn(match))
      await dropColumn(transaction, [from.name], lowerColumn(match.from));
  }
}

async function addLowerColumn(transaction: Connection, entity: string, field: Field) {
  const [scan, column] = [{ table: table(entity), key: ['id'] }, `"${lowerColumn(field)}"`];
  const { text } = transaction.dialect.types;
  await transaction.run(`ALTER TABLE ${scan.table} ADD COLUMN ${column} ${text}`);
  const filled = { columns: [`"${field.name}"`], where: `"${field.name}" <> $1`, parameter: '' };
  for await (const page of pagesOf(transaction, { ...scan, ...filled })) {
    const rows = page.map(([value, id]) => [lowerCell(value), id as Parameter]);
    await updatePage(transaction, scan, column, rows);
  }
}

export async function addLowerColumns(transaction: Connection, { to, fields }: KeptEntity) {
  for (const match of fields) {
    if (match.to?.ignoreCase && !keepsColumn(match))
      await addLowerColumn(transaction, to.name, match.to);
  }
}
