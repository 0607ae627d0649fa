import { typeOfField } from '../../core/expression/types.ts';
import { hasLinks } from '../../core/fields/traits.ts';
import { asList } from '../../core/values/value.ts';
import type { Connection, Parameter } from '../database.ts';
import { encodeField } from '../rows.ts';
import { table } from '../schema/names.ts';
import { dropColumn } from './alter.ts';
import { columnReader } from './column-cells.ts';
import { convertValue } from './convert-value.ts';
import type { KeptField } from './match.ts';
import { pagesOf, updatePage } from './pages.ts';
import { recordColumn, Tally, tallyOf } from './tally.ts';

export interface Conversion {
  /** The rows whose value could not be carried over whole. */
  inexact: Tally;
  /** The rows that held each former option. */
  options: Map<string, Tally>;
}

/** A single reference has a column, and a list of them a table. Both exist by now. */
async function moveReferences(transaction: Connection, { from, to, owner }: KeptField) {
  const [holder, links, column] = [table(...owner), table(...owner, to.name), `"${to.name}"`];
  if (!hasLinks(from)) {
    await transaction.run(
      `INSERT INTO ${links} (_owner, _position, _target) SELECT id, 0, ${column} FROM ${holder} WHERE ${column} IS NOT NULL`,
    );
    await dropColumn(transaction, owner, to.name);
    return new Tally();
  }
  const several = `SELECT _owner FROM ${links} GROUP BY _owner HAVING count(*) > 1`;
  const tally = await tallyOf(
    transaction,
    `${holder} WHERE id IN (${several})`,
    recordColumn(owner),
  );
  await transaction.run(
    `UPDATE ${holder} SET ${column} = (SELECT _target FROM ${links} WHERE _owner = ${holder}.id ORDER BY _position LIMIT 1)`,
  );
  await transaction.run(`DROP TABLE ${links}`);
  return tally;
}

/** Rewrites a kept field's values for its present type and options. It bears its new name already. */
export async function convertColumn(
  transaction: Connection,
  match: KeptField,
  zone: string,
): Promise<Conversion> {
  const { from, to, owner } = match;
  const conversion: Conversion = { inexact: new Tally(), options: new Map() };
  if (to.to) return { ...conversion, inexact: await moveReferences(transaction, match) };
  const { dialect } = transaction;
  const holder = table(...owner);
  const isInPlace = dialect.columnType(from) === dialect.columnType(to);
  const target = isInPlace ? `"${to.name}"` : '_converted';
  if (!isInPlace)
    await transaction.run(`ALTER TABLE ${holder} ADD COLUMN ${target} ${dialect.columnType(to)}`);

  const { sql, decode } = columnReader({ ...from, name: to.name }, dialect);
  const scan = { table: holder, key: ['id'], columns: [sql, recordColumn(owner)] };
  for await (const page of pagesOf(transaction, scan)) {
    const updates = page.flatMap(([cell, record, id]): Parameter[][] => {
      const old = decode(cell);
      const { value, isExact } = convertValue(old, match, zone);
      if (!isExact) conversion.inexact.add(String(record));
      for (const option of asList(old).map(String)) {
        if (!from.options && !match.mapped.has(option)) continue;
        const tally = conversion.options.get(option) ?? new Tally();
        conversion.options.set(option, tally);
        tally.add(String(record));
      }
      const encoded = encodeField(to, value, dialect);
      const present = isInPlace ? encodeField(from, old, dialect) : null;
      return encoded === present ? [] : [[encoded, String(id)]];
    });
    await updatePage(transaction, scan, target, updates, (place) =>
      dialect.typed(place, typeOfField(to, '')),
    );
  }
  if (isInPlace) return conversion;
  await dropColumn(transaction, owner, to.name);
  await transaction.run(`ALTER TABLE ${holder} RENAME COLUMN ${target} TO "${to.name}"`);
  return conversion;
}
