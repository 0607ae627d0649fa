import type { Field } from '../model/entity.ts';
import type { Value } from '../values/value.ts';
import type { FieldShape } from './definition.ts';
import type { FieldFault } from './field-fault.ts';
import { isList, traitsOf } from './traits.ts';

export function emptyValue(field: FieldShape): Value {
  if (traitsOf(field).isFlag) return false;
  return isList(field) ? [] : null;
}

/**
 * Turns what was given for a field other than lines into its stored value.
 * A derived value comes from an expression, and is rounded where a given one would be refused.
 */
export function readValue(given: unknown, field: Field, isDerived: boolean): Value | FieldFault {
  if (given === null || given === undefined) return emptyValue(field);
  return traitsOf(field).read(given, field, isDerived);
}
