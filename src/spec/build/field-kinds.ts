import { fieldTypesWhere, isInverse, traitsOf } from '../../core/fields/traits.ts';
import type { Field } from '../../core/model/entity.ts';

export function isAdminOnly(field: Field): boolean {
  return field.builtIn === 'user' && field.name !== 'name';
}

/** The reasons given here complete a sentence that starts with the field's name. */
export function whyNotWritable(field: Field): string | undefined {
  if (isAdminOnly(field)) return 'is written by administrators only, and by no grant or effect';
  if (field.builtIn === 'record' && field.name === 'state') {
    return 'changes through a transition, and in no other way';
  }
  if (field.builtIn === 'record') return 'is kept by Ninefold, and cannot be written';
  if (field.compute) return 'is computed, and cannot be written';
  if (isInverse(field)) return 'lists the records that point here, and cannot be written';
  return undefined;
}

export const VIRTUAL = 'is computed from the clock or from other records';

export function whyNotUnique(field: Field): string | undefined {
  if (field.virtual) return `${VIRTUAL}, and cannot be unique`;
  if (traitsOf(field).isDistinctive) return undefined;
  return `is of type ${field.type}, which cannot be unique`;
}

/** Makes a check that refuses a field whose type fails `suits`, and names the types that pass. */
export function whyNotOfType(suits: (field: Pick<Field, 'type'>) => boolean) {
  return (field: Field) =>
    suits(field)
      ? undefined
      : `is of type ${field.type}; this takes ${fieldTypesWhere(suits).join(' or ')}`;
}
