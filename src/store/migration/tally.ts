import { isFlag, isList } from '../../core/fields/traits.ts';
import type { Field } from '../../core/model/entity.ts';
import type { Parameter, Reader } from '../database.ts';
import { hasColumn, table } from '../schema/names.ts';

const EXAMPLES = 3;

/** How many records or rows something applies to, with the ids of the first few records. */
export class Tally {
  count = 0;
  readonly records: string[] = [];

  add(record: string): void {
    this.count++;
    if (this.records.length < EXAMPLES && !this.records.includes(record)) this.records.push(record);
  }
}

/** `source` is a FROM clause with its conditions, and `record` the column that names a record. */
export async function tallyOf(
  reader: Reader,
  source: string,
  record = 'id',
  parameters: Parameter[] = [],
): Promise<Tally> {
  const tally = new Tally();
  const [[count] = []] = await reader.cells(`SELECT count(*) FROM ${source}`, parameters);
  const sql = `SELECT DISTINCT ${record} FROM ${source} ORDER BY 1 LIMIT ${EXAMPLES}`;
  for (const [id] of count ? await reader.cells(sql, parameters) : []) tally.add(String(id));
  return Object.assign(tally, { count: Number(count) });
}

export const recordColumn = (owner: string[]) => (owner.length > 1 ? '_owner' : 'id');

/** The rows of `owner` in which a field is not empty. */
export function tallyHolders(reader: Reader, owner: string[], field: Field): Promise<Tally> {
  const column = `"${field.name}"`;
  let isHeld = `${column} IS NOT NULL`;
  if (!hasColumn(field)) isHeld = `id IN (SELECT _owner FROM ${table(...owner, field.name)})`;
  else if (isList(field)) isHeld = `${column} <> '[]'`;
  else if (isFlag(field)) isHeld = column;
  return tallyOf(reader, `${table(...owner)} WHERE ${isHeld}`, recordColumn(owner));
}

/** The records that share the values of these fields with another. */
export function tallyTwins(reader: Reader, entity: string, fields: string[]): Promise<Tally> {
  const columns = `"${fields.join('", "')}"`;
  const shared = `SELECT ${columns} FROM ${table(entity)} GROUP BY ${columns} HAVING count(*) > 1`;
  return tallyOf(reader, `${table(entity)} WHERE (${columns}) IN (${shared})`);
}
