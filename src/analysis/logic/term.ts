import { Decimal } from '../../core/values/decimal.ts';
import { dayNumber } from '../../core/values/time.ts';
import { minutesOf } from '../../core/values/time-of-day.ts';
import type { Value } from '../../core/values/value.ts';
import type { Script } from './script.ts';
import { and, equal, FALSE, ite, not, numeral, or, TRUE, times } from './smt.ts';

/**
 * A single value as a whole number: a decimal in units of its scale, a date in days, a time or a
 * duration in milliseconds, a time of day in minutes, text and records by a code, true as 1.
 */
export interface Term {
  /** The formula for "it is null". `value` then means nothing. */
  absent: string;
  value: string;
  scale: number;
  /** On a boolean: the formula for "it is true", if there is a shorter one than by `value`. */
  truth?: string;
  /** On a row of lines: the record that holds it. */
  owner?: Term;
}

/** One item, or with `binder` an item for every value of that variable for which `guard` holds. */
export interface Part {
  binder?: string;
  guard: string;
  item: Term;
}

export interface List {
  parts: Part[];
  /** Describes the order, unless it is that of `parts`. */
  order?: string;
}

export const NULL_TERM: Term = { absent: TRUE, value: '0', scale: 0 };

export const present = (value: string, scale = 0): Term => ({ absent: FALSE, value, scale });

export function booleanTerm(truth: string): Term {
  return { ...present(ite(truth, '1', '0')), truth };
}

export function isTrue(term: Term): string {
  return and(not(term.absent), term.truth ?? equal(term.value, '1'));
}

export function orAbsent(term: Term, ...reasons: string[]): Term {
  return { ...term, absent: or(...reasons, term.absent) };
}

export function constantTerm(script: Script, value: Value, kind: string): Term {
  if (value === null) return NULL_TERM;
  if (value instanceof Decimal)
    return present(numeral(value.round(value.places).units), value.places);
  if (typeof value === 'boolean') return booleanTerm(String(value));
  if (typeof value === 'number') return present(numeral(value));
  const text = String(value);
  if (kind === 'date') return present(numeral(dayNumber(text)));
  if (kind === 'time') return present(numeral(minutesOf(text)));
  return present(kind === 'datetime' ? numeral(Date.parse(text)) : script.codeOf(text));
}

/** Its value in units of a scale that is no smaller than its own. */
export function unitsAt(term: Term, scale: number): string {
  return times(term.value, 10n ** BigInt(scale - term.scale));
}

export function aligned(left: Term, right: Term): [string, string, number] {
  const scale = Math.max(left.scale, right.scale);
  return [unitsAt(left, scale), unitsAt(right, scale), scale];
}

export function shared(script: Script, term: Term): Term {
  return {
    ...term,
    absent: script.shared(term.absent, 'Bool'),
    value: script.shared(term.value, 'Int'),
    truth: term.truth && script.shared(term.truth, 'Bool'),
  };
}

export function choose(condition: string, ifTrue: Term, ifFalse: Term): Term {
  if (ifFalse.absent === TRUE) return orAbsent(ifTrue, not(condition));
  if (ifTrue.absent === TRUE) return orAbsent(ifFalse, condition);
  const [first, second, scale] = aligned(ifTrue, ifFalse);
  return {
    absent: ite(condition, ifTrue.absent, ifFalse.absent),
    value: ite(condition, first, second),
    scale,
    owner: ifTrue.owner?.value === ifFalse.owner?.value ? ifTrue.owner : undefined,
  };
}
