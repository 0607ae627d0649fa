import { Decimal } from './decimal.ts';
import { compareText } from './text.ts';

/**
 * What a field or an expression holds; its static type says how to read it. Text, dates, times and
 * files are strings, and a duration is a number of milliseconds. A record is its id, or a `Row`
 * where its fields are at hand.
 */
export type Value = null | boolean | string | number | Decimal | Value[] | Values;

export interface Values {
  [name: string]: Value;
}

export interface Row extends Values {
  id: string;
}

export function isValues(value: Value | undefined): value is Values {
  return (
    typeof value === 'object' &&
    value !== null &&
    !Array.isArray(value) &&
    !(value instanceof Decimal)
  );
}

/** Reads a member whose name may also be one of `Object.prototype`. */
export function own<Member>(holder: Record<string, Member>, name: string): Member | undefined {
  return Object.hasOwn(holder, name) ? holder[name] : undefined;
}

/** Replaces records by their ids. */
export function identity(value: Value): Value {
  if (Array.isArray(value)) return value.map(identity);
  return isValues(value) ? (value.id ?? null) : value;
}

export function asList(value: Value | undefined): Value[] {
  if (Array.isArray(value)) return value;
  return value === null || value === undefined ? [] : [value];
}

/** Orders two values of one type, neither of them null. */
export function compareValues(left: Value, right: Value): number {
  if (left instanceof Decimal) return left.compare(right as Decimal);
  if (typeof left === 'number' || typeof left === 'boolean') return Number(left) - Number(right);
  return compareText(identity(left) as string, identity(right) as string);
}

/** Whether a stored value is unchanged: nulls match, and lines are compared cell by cell. */
export function unchanged(left: Value | undefined, right: Value | undefined): boolean {
  if (left === right) return true;
  if (left instanceof Decimal) return right instanceof Decimal && left.compare(right) === 0;
  if (Array.isArray(left)) {
    return (
      Array.isArray(right) &&
      left.length === right.length &&
      left.every((item, index) => unchanged(item, right[index]))
    );
  }
  return (
    isValues(left) &&
    isValues(right) &&
    Object.keys(left).every((key) => unchanged(left[key], right[key]))
  );
}

/** An object with these keys, all null. V8 copies and fills it much faster than one that has grown key by key. */
export const blankWith = (names: string[]): Values =>
  JSON.parse(JSON.stringify(Object.fromEntries(names.map((name) => [name, null]))));
