import { assignableRoles } from '../../core/access/actor.ts';
import { literal } from '../../core/expression/literals.ts';
import type { Expression, Node, Type } from '../../core/expression/tree.ts';
import {
  fieldOf,
  itemType,
  listOf,
  recordType,
  TEXT,
  typeOfField,
} from '../../core/expression/types.ts';
import { isFlag, isInverse, isList } from '../../core/fields/traits.ts';
import { memoize } from '../../core/memo.ts';
import { editableConstantsOf } from '../../core/model/editable-constants.ts';
import { traitsOfEffect } from '../../core/model/effect-kinds.ts';
import { effectsIn } from '../../core/model/endpoint.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { type Calendar, findNamed, getNamed, type Model } from '../../core/model/model.ts';
import { allOf, anyOf, equals, includes, listOfValues, memberOf, variable } from './nodes.ts';
import type { Place } from './storage.ts';

/**
 * The entities as the solver sees them. Any value that follows from other data is a computed field.
 */
export interface Schema {
  entities: Entity[];
  calendar: Calendar;
  /** The editable constants, each of which can have any value that fits its field. */
  constants: Field[];
}

/** The roles that a person was given, of which `roles` is the expansion. No author has this name. */
export const GIVEN_ROLES = 'given roles';

/** Ends the name and the label of a field as an earlier version of the specification had it. */
export const FORMERLY = ' (formerly)';

const NEVER_EMPTY = ['id', 'version', 'createdAt', 'updatedAt', 'state', 'stateSince'];

export const derived = (root: Node): Expression => ({ source: '', root });

export const isRoles = ({ builtIn, type }: Field) => builtIn === 'user' && isList({ type });

export function givenRoles({ entities }: Pick<Model, 'entities'>, target: Node): Node {
  const { type } = memberOf(target, getNamed(entities, 'User'), 'roles');
  return { kind: 'member', type, target, name: GIVEN_ROLES };
}

function heldRoles(model: Model): Node {
  const given = givenRoles(model, variable('record', recordType('User')));
  const type = itemType(given.type);
  const roles = assignableRoles(model);
  const ways = roles.map((role) =>
    allOf([
      includes(listOfValues(type, [role.name, ...role.includes]), variable('role', type)),
      includes(given, literal(type, role.name)),
    ]),
  );
  const list = listOfValues(
    type,
    roles.map(({ name }) => name),
  );
  return {
    kind: 'iterate',
    type: given.type,
    operation: 'filter',
    list,
    variable: 'role',
    body: anyOf(ways),
  };
}

function pointingHere(model: Model, entity: Entity, field: Field): Node {
  const source = getNamed(model.entities, field.to ?? '');
  const type = listOf(recordType(source.name));
  const pointer = memberOf(variable('other', recordType(source.name)), source, field.from ?? '');
  const record = variable('record', recordType(entity.name));
  const body = pointer.type.kind === 'list' ? includes(pointer, record) : equals(pointer, record);
  const list: Node = { kind: 'entity', type, name: source.name };
  return { kind: 'iterate', type, operation: 'filter', list, variable: 'other', body };
}

/** `required` here means that the field is never null. */
function withCertainty(field: Field, isShown = true): Field {
  const isAlwaysShown = isShown && !field.when;
  const isKept = field.builtIn === 'record' && NEVER_EMPTY.includes(field.name);
  return {
    ...field,
    required: isFlag(field) || isKept || (field.required && isAlwaysShown),
    fields: field.fields?.map((cell) => withCertainty(cell, isAlwaysShown)),
  };
}

/** `erase` empties required fields too, and so may empty what is computed from them. */
function mayBeErased(model: Model, entity: Entity, field: Field): boolean {
  const emptied = effectsIn(model).flatMap(
    (effect) => (effect.entity === entity.name && traitsOfEffect(effect).empties) || [],
  );
  return field.compute ? emptied.length > 0 : emptied.includes(field.name);
}

export const schemaOf = memoize((model: Model): Schema => {
  const entities = model.entities.map((entity) => {
    const fields = entity.fields.flatMap((field): Field[] => {
      if (isInverse(field))
        return [{ ...field, virtual: true, compute: derived(pointingHere(model, entity, field)) }];
      if (!isRoles(field))
        return [
          withCertainty({
            ...field,
            required: field.required && !mayBeErased(model, entity, field),
          }),
        ];
      return [
        { ...field, compute: derived(heldRoles(model)) },
        { ...field, name: GIVEN_ROLES },
      ];
    });
    return { ...entity, fields };
  });
  const constants = editableConstantsOf(model).map(({ field }) => field);
  return { entities, calendar: model.purpose, constants };
});

export function placeOfRowId({ entity, field }: Extract<Type, { kind: 'line' }>): Place {
  return { key: `${entity}.${field}.id`, type: TEXT, field: { required: true } };
}

export function placeOfMember(schema: Schema, owner: Type, name: string, type: Type): Place {
  if (owner.kind !== 'record' && owner.kind !== 'line') return { key: `input.${name}`, type };
  if (owner.kind === 'line' && name === 'id') return placeOfRowId(owner);
  const key = [owner.entity, ...(owner.kind === 'line' ? [owner.field] : []), name].join('.');
  const field = fieldOf(schema.entities, owner, name);
  return { key, type: field ? typeOfField(field, owner.entity) : type, field };
}

export function placeOfVariable(name: string, type: Type, schema?: Schema): Place {
  const constant = schema && findNamed(schema.constants, name);
  if (constant) return { key: name, type, field: constant };
  const required = ['record', 'now', 'today', 'line', 'target'].includes(name);
  return { key: name, type, field: { required: required || type.kind === 'boolean' } };
}

export function placeOfEntity(name: string): Place {
  return { key: name, type: listOf(recordType(name)) };
}
