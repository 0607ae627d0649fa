import type { FieldShape } from '../fields/definition.ts';
import { traitsOf } from '../fields/traits.ts';
import type { Entity, Field } from '../model/entity.ts';
import { findNamed } from '../model/model.ts';
import type { Type } from './tree.ts';

export const BOOLEAN: Type = { kind: 'boolean' };
export const TEXT: Type = { kind: 'text' };
export const INTEGER: Type = { kind: 'number', scale: 0 };
export const DATE: Type = { kind: 'date' };
export const DATETIME: Type = { kind: 'datetime' };
export const DURATION: Type = { kind: 'duration' };
export const NULL: Type = { kind: 'null' };
export const DYNAMIC: Type = { kind: 'dynamic' };

export const RESPONSE: Type = {
  kind: 'object',
  members: [
    { name: 'status', type: INTEGER },
    { name: 'body', type: DYNAMIC },
  ],
};

export const REQUEST: Type = { kind: 'object', members: [{ name: 'body', type: DYNAMIC }] };

export const recordType = (entity: string): Type => ({ kind: 'record', entity });
export const listOf = (item: Type): Type => ({ kind: 'list', item });

/** The type of a list's items; anything else is its own item. */
export const itemType = (type: Type): Type => (type.kind === 'list' ? type.item : type);

export function typeOfField(field: FieldShape, entityName: string): Type {
  return traitsOf(field).expressionType(field, entityName);
}

export function inputType(fields: readonly Field[], entityName: string): Type {
  const members = fields.map((field) => {
    // Rows that are only asked for have no table, so they are plain objects.
    const type = field.fields
      ? listOf(inputType(field.fields, entityName))
      : typeOfField(field, entityName);
    return { name: field.name, type };
  });
  return { kind: 'object', members };
}

/** The fields of a record, or the cells of a line. Other types have none. */
export function fieldsOf(entities: readonly Entity[], owner: Type): Field[] {
  if (owner.kind !== 'record' && owner.kind !== 'line') return [];
  const fields = findNamed(entities, owner.entity)?.fields ?? [];
  return owner.kind === 'line' ? (findNamed(fields, owner.field)?.fields ?? []) : fields;
}

export function fieldOf(entities: readonly Entity[], owner: Type, name: string): Field | undefined {
  return findNamed(fieldsOf(entities, owner), name);
}

/** What may follow a dot. */
export function membersOf(type: Type, entities: readonly Entity[]): { name: string; type: Type }[] {
  if (type.kind === 'object') return type.members;
  if (type.kind !== 'record' && type.kind !== 'line') return [];
  const members = fieldsOf(entities, type).map((field) => ({
    name: field.name,
    type: typeOfField(field, type.entity),
  }));
  return type.kind === 'line' ? [{ name: 'id', type: TEXT }, ...members] : members;
}

/** The `currencyPath` of an amount whose currency cannot be traced. It mixes with no other. */
export const UNKNOWN_PATH = '?';

export const MIXING_HELP =
  'Amounts mix only if their currency is the same field of the same record. `amount(x)` is the plain number.';

type NumberType = Extract<Type, { kind: 'number' }>;

export const isMoney = (type: Type) =>
  type.kind === 'number' && (type.currency ?? type.currencyPath) !== undefined;

function mayMix(left: NumberType, right: NumberType): boolean {
  if (!isMoney(left) || !isMoney(right)) return true;
  return (
    left.currency === right.currency &&
    left.currencyPath !== UNKNOWN_PATH &&
    left.currencyPath === right.currencyPath
  );
}

/** The type that holds both, if there is one. */
export function commonType(left: Type, right: Type): Type | undefined {
  if (left.kind === 'null') return right;
  if (right.kind === 'null') return left;
  if (left.kind === 'number' && right.kind === 'number') {
    if (!mayMix(left, right)) return undefined;
    const currencyPath = left.currencyPath ?? right.currencyPath;
    const currency = left.currency ?? right.currency;
    return {
      kind: 'number',
      scale: Math.max(left.scale, right.scale),
      ...(currency && { currency }),
      ...(currencyPath && { currencyPath }),
      ...(left.shownAs && left.shownAs === right.shownAs && { shownAs: left.shownAs }),
    };
  }
  if (left.kind === 'text' && right.kind === 'text') {
    return JSON.stringify(left.options) === JSON.stringify(right.options) ? left : TEXT;
  }
  if (left.kind === 'list' && right.kind === 'list') {
    const item = commonType(left.item, right.item);
    return item && listOf(item);
  }
  return JSON.stringify(left) === JSON.stringify(right) ? left : undefined;
}

export function describeType(type: Type): string {
  switch (type.kind) {
    case 'number':
      if (type.currencyPath === UNKNOWN_PATH) return 'money whose currency is not known here';
      if (type.currencyPath) return `money in \`${type.currencyPath}\``;
      return type.currency ? `money in ${type.currency}` : 'a number';
    case 'text':
      return type.options ? 'a choice' : 'text';
    case 'boolean':
      return 'true or false';
    case 'datetime':
      return 'a time';
    case 'time':
      return 'a time of day';
    case 'null':
      return 'null';
    case 'dynamic':
      return 'an untyped value';
    case 'record':
      return `a ${type.entity} record`;
    case 'line':
      return `a row of ${type.entity}.${type.field}`;
    case 'object':
      return 'a group of values';
    case 'list':
      return type.item.kind === 'null'
        ? 'an empty list'
        : `a list (each ${describeType(type.item)})`;
    case 'date':
    case 'duration':
    case 'file':
      return `a ${type.kind}`;
  }
}
