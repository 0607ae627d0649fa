import { refusal } from '../../core/errors.ts';
import { parseLiteral } from '../../core/expression/literals.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { plainText } from '../../core/values/format.ts';
import { isStorable } from '../../core/values/text.ts';
import type { Value } from '../../core/values/value.ts';
import type { Parameter } from '../../store/database.ts';
import { encodeCell } from '../../store/sql/cells.ts';
import { and, FALSE, or, TRUE } from '../../store/sql/logic.ts';
import type { Bindings, Statement } from '../../store/sql/statement.ts';
import type { SortKey } from './sort.ts';

// A cursor holds the sort keys of the last record of a page, all of them values that its reader sees.

export type Cursor = (string | null)[];

const invalid = () => refusal('BAD_REQUEST', (m) => m.requests.afterOtherSort, 'after');

export function writeCursor(keys: SortKey[], values: Value[]): string {
  const texts = keys.map(({ value }, index) =>
    values[index] === null ? null : plainText(values[index] ?? null, value.type),
  );
  return Buffer.from(JSON.stringify(texts)).toString('base64url');
}

export function readCursor(after: string): Cursor {
  try {
    const cursor: unknown = JSON.parse(Buffer.from(after, 'base64url').toString());
    if (
      Array.isArray(cursor) &&
      cursor.every((text) => text === null || (typeof text === 'string' && isStorable(text)))
    ) {
      return cursor;
    }
  } catch {
    // Refused below, like any other text that is no cursor.
  }
  throw invalid();
}

function parameterFor({ value: { type, scale } }: SortKey, text: string): Parameter {
  if (type.kind === 'text') return text;
  const node = parseLiteral(type, text);
  if (node?.kind !== 'literal') throw invalid();
  if (type.kind !== 'number') return node.value;
  const number = Decimal.from(String(node.value));
  if (scale !== undefined && !number.fits(scale)) throw invalid();
  return encodeCell(number, scale);
}

export function cursorBindings(keys: SortKey[], cursor: Cursor): Bindings {
  if (cursor.length !== keys.length) throw invalid();
  return Object.fromEntries(
    keys.map((key, index) => {
      const text = cursor[index] ?? null;
      return [`after${index}`, text === null ? null : parameterFor(key, text)];
    }),
  );
}

/** The rows after a cursor. Only which of its values are null shapes the SQL. */
export function afterCursor(statement: Statement, keys: SortKey[], cursor: Cursor): string {
  const slots = keys.map(({ value }, index) => statement.slot(`after${index}`, value.type));
  const [first] = keys;
  // Compared as one row, the keys let an index start amid the many records of an import's one instant.
  if (keys.every((key) => !key.isNullable && key.isDescending === first?.isDescending)) {
    const columns = keys.map(({ value }) => value.sql).join(', ');
    return `(${columns}) ${first?.isDescending ? '<' : '>'} (${slots.join(', ')})`;
  }
  const beyond = keys.reduceRight((rest, { value: { sql }, isDescending, isNullable }, index) => {
    if (cursor[index] === null) return and(`${sql} IS NULL`, rest);
    const further = `${sql} ${isDescending ? '<' : '>'} ${slots[index]}`;
    return or(
      further,
      isNullable ? `${sql} IS NULL` : FALSE,
      and(`${sql} = ${slots[index]}`, rest),
    );
  }, FALSE);
  // Repeating the first key as a plain range lets an index start at the cursor.
  const start =
    first && !first.isNullable
      ? `${first.value.sql} ${first.isDescending ? '<=' : '>='} ${slots[0]}`
      : TRUE;
  return and(start, beyond);
}
