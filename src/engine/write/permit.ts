import { isEditable, isWritable, stateOf } from '../../core/access/editable.ts';
import { permissionsOf } from '../../core/access/permissions.ts';
import { Refusal, refusal } from '../../core/errors.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed, type Grant } from '../../core/model/model.ts';
import { nameInWords } from '../../core/model/names.ts';
import type { Row } from '../../core/values/value.ts';
import { grantsOn } from '../access/row-access.ts';
import type { Writing } from './writing.ts';

export function forbidden(entity: Entity, action: string): Refusal {
  return refusal(
    'FORBIDDEN',
    `You may not ${nameInWords(action).toLowerCase()} this ${entity.label.toLowerCase()}.`,
  );
}

/** The fields among those given that a request could write; the rest are refused as invalid. */
export function writableAmong(entity: Entity, given: Record<string, unknown>): Field[] {
  return Object.keys(given).flatMap((name) => {
    const field = findNamed(entity.fields, name);
    return field && isWritable(field) && given[name] !== undefined ? field : [];
  });
}

function refuseFields(code: 'FORBIDDEN' | 'WRONG_STATE', fields: Field[], complaint: string): void {
  const faults = fields.map((field) => ({
    code,
    field: field.name,
    message: `${field.label} ${complaint}.`,
  }));
  if (faults[0]) throw new Refusal(code, faults[0].message, faults);
}

/** Gives the grants that hold on the record; between them they must cover `fields`. */
export async function requireGrant(
  writing: Writing,
  entity: Entity,
  row: Row,
  action: string,
  fields: Field[] = [],
  among?: Grant[],
): Promise<Grant[]> {
  const permissions = permissionsOf(writing.app.model, writing.actor);
  const grants = await grantsOn(writing, entity, row, action, among);
  if (grants.length === 0) throw forbidden(entity, action);
  const uncovered = fields.filter(
    (field) => !grants.some((grant) => permissions.covers(grant, action, field.name)),
  );
  refuseFields('FORBIDDEN', uncovered, 'is not yours to change');
  return grants;
}

export function requireEditable(entity: Entity, row: Row, fields: Field[] | 'delete'): void {
  const state = stateOf(entity, row);
  if (!state) return;
  const inState = `in the state ${state.label.toLowerCase()}`;
  if (fields !== 'delete') {
    refuseFields(
      'WRONG_STATE',
      fields.filter((field) => !isEditable(state, field.name)),
      `cannot be changed ${inState}`,
    );
  }
  if (fields === 'delete' ? isEditable(state) : state.editable !== false) return;
  const verb = fields === 'delete' ? 'deleted' : 'changed';
  throw refusal('WRONG_STATE', `This ${entity.label.toLowerCase()} cannot be ${verb} ${inState}.`);
}
