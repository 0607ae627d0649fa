import { isInverse } from '../fields/traits.ts';
import type { Entity, Field } from '../model/entity.ts';
import type { State } from '../model/lifecycle.ts';
import { findNamed } from '../model/model.ts';
import type { Values } from '../values/value.ts';

/** Whether a request may ever give this field a value. */
export function isWritable(field: Field): boolean {
  return !field.readonly && !field.compute && !isInverse(field);
}

export function isAdoptable(field: Field): boolean {
  if (field.builtIn === 'record')
    return ['state', 'stateSince', 'number', 'createdAt', 'createdBy'].includes(field.name);
  return !field.compute && !isInverse(field);
}

export function stateOf(entity: Entity, row: Values): State | undefined {
  return entity.lifecycle && findNamed(entity.lifecycle.states, row.state as string);
}

/** Without a field: whether the whole record is editable, as deleting needs. */
export function isEditable(state: State | undefined, field?: string): boolean {
  if (!state || typeof state.editable === 'boolean') return state?.editable !== false;
  return field !== undefined && state.editable.includes(field);
}
