import type { Field, FieldType } from '../../core/model/entity.ts';

const LIST_TYPES: FieldType[] = ['choices', 'refs', 'files', 'lines', 'related'];
export const TEXT_TYPES: FieldType[] = ['text', 'longtext', 'email', 'url'];
export const NUMBER_TYPES: FieldType[] = ['integer', 'decimal', 'money'];
export const TIME_TYPES: FieldType[] = ['date', 'datetime'];

/** Whether it holds one value that can be compared. */
export function isSingle(field: Field): boolean {
  return !LIST_TYPES.includes(field.type) && field.type !== 'file';
}

export function isAdminOnly(field: Field): boolean {
  return field.builtIn === 'user' && field.name !== 'name';
}

/** Each `why` ends a sentence that starts with the field's name. */
export function whyNotWritable(field: Field): string | undefined {
  if (isAdminOnly(field)) return 'is written by administrators only, and by no grant or effect';
  if (field.builtIn === 'record' && field.name === 'state') {
    return 'changes through a transition, and in no other way';
  }
  if (field.builtIn === 'record') return 'is kept by Ninefold, and cannot be written';
  if (field.compute) return 'is computed, and cannot be written';
  if (field.type === 'related') return 'lists the records that point here, and cannot be written';
  return undefined;
}

export const VIRTUAL = 'is computed from the clock or from other records';

export function whyNotUnique(field: Field): string | undefined {
  if (field.virtual) return `${VIRTUAL}, and cannot be unique`;
  if (isSingle(field) && field.type !== 'longtext') return undefined;
  return `is of type ${field.type}, which cannot be unique`;
}

export function whyNotOfType(types: FieldType[]): (field: Field) => string | undefined {
  return ({ type }) =>
    types.includes(type) ? undefined : `is of type ${type}; this takes ${types.join(' or ')}`;
}
