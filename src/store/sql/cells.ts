import type { Type } from '../../core/expression/tree.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { identity, type Value } from '../../core/values/value.ts';
import type { Parameter } from '../database.ts';
import type { Dialect } from '../dialect.ts';

/** The scale at which a column of this type holds its integers, if it does. */
export function columnScale(type: Type, dialect: Dialect): number | undefined {
  return dialect.scalesDecimals && type.kind === 'number' ? type.scale : undefined;
}

export function encodeCell(value: Value, scale?: number): Parameter {
  if (value instanceof Decimal)
    return scale === undefined ? value.toString() : value.round(scale).units;
  const plain = identity(value);
  return Array.isArray(plain) ? JSON.stringify(plain) : (plain as Parameter);
}

export function cellDecoder(type: Type, scale?: number): (cell: unknown) => Value {
  switch (type.kind) {
    case 'number':
      if (scale === undefined)
        return (cell) => (cell === null ? null : Decimal.from(cell as string));
      return (cell) => (cell === null ? null : new Decimal(BigInt(cell as string), scale));
    case 'boolean':
      return (cell) => (cell === null ? null : isTrue(cell));
    case 'duration':
      return (cell) => (cell === null ? null : Number(cell));
    default:
      return (cell) => cell as string | null;
  }
}

export function isTrue(cell: unknown): boolean {
  return cell === 1 || cell === true || cell === 'true';
}

/** JSON inside JSON comes as text from PostgreSQL, and either way from SQLite. */
export function jsonCell(cell: unknown): unknown[] {
  return typeof cell === 'string' ? JSON.parse(cell) : ((cell as unknown[] | null) ?? []);
}
