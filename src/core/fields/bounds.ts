import { compare } from '../expression/compare.ts';
import type { Type } from '../expression/tree.ts';
import type { Field } from '../model/entity.ts';
import type { Purpose } from '../model/model.ts';
import { Decimal } from '../values/decimal.ts';
import { displayText, plainText } from '../values/format.ts';
import { codePointLength } from '../values/text.ts';
import type { Value } from '../values/value.ts';
import { FieldFault } from './field-fault.ts';
import { isFreeText, traitsOf } from './traits.ts';

/** A field's `min` or `max`, worked out. */
interface Bound {
  kind: 'min' | 'max';
  limit: Value;
  type: Type;
}

/** By what a bound measures. */
const COMPLAINTS = {
  value: { min: 'atLeast', max: 'atMost' },
  time: { min: 'notBefore', max: 'notAfter' },
  length: { min: 'tooShort', max: 'tooLong' },
  count: { min: 'tooFew', max: 'tooMany' },
} as const;

/** Text is measured by its length, and a list by its count. */
export function breaksBound(field: Field, value: Value, { kind, limit }: Bound): boolean {
  const length = isFreeText(field)
    ? codePointLength(value as string)
    : Array.isArray(value) && value.length;
  return compare(
    kind === 'min' ? '<' : '>',
    length === false ? value : Decimal.from(length),
    limit,
  );
}

/** The fault of a value that breaks a bound. It quotes the bound. */
export function outOfBound(field: Field, { kind, limit, type }: Bound, purpose: Purpose) {
  const shown = displayText(limit, type, purpose);
  return new FieldFault(
    'OUT_OF_RANGE',
    (m) => m.complaints[COMPLAINTS[traitsOf(field).bounds][kind]](shown),
    { kind, value: plainText(limit, type) },
  );
}
