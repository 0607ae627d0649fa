import { createHash } from 'node:crypto';
import { isInverse, traitsOf } from '../../core/fields/traits.ts';
import { memoize } from '../../core/memo.ts';
import type { Entity, Field } from '../../core/model/entity.ts';

// Tables and columns bear the author's names, which never hold an underscore. Whatever the product
// adds has one, so the two cannot meet.

const LONGEST_IDENTIFIER = 63;

export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

/** The table of an entity, or of one of its lines or refs fields, by the path to it. */
export function tableName(...path: string[]): string {
  const name = path.join('__');
  return name.length <= LONGEST_IDENTIFIER ? name : `${name.slice(0, 44)}_${digest(name)}`;
}

export const table = (...path: string[]) => `"${tableName(...path)}"`;

export function isStored(field: Field): boolean {
  return !field.virtual && !isInverse(field);
}

export function hasColumn(field: Field): boolean {
  return isStored(field) && traitsOf(field).storage === 'column';
}

// Every write goes through these lists several times. V8 walks a frozen list, as the model's are, far
// more slowly than a copy.
export const storedAmong = memoize((fields: Field[]) => fields.filter(isStored));
export const linesAmong = memoize((fields: Field[]) => fields.filter((field) => field.fields));
export const referencesAmong = memoize((fields: Field[]) => fields.filter((field) => field.to));

export const hasLines = ({ fields }: Entity) => linesAmong(fields).length > 0;
