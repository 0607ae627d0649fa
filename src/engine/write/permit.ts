import { isEditable, isWritable, stateOf } from '../../core/access/editable.ts';
import { permissionsOf } from '../../core/access/permissions.ts';
import { Refusal, refusal } from '../../core/errors.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed, type Grant } from '../../core/model/model.ts';
import { nameInWords } from '../../core/model/names.ts';
import type { Row } from '../../core/values/value.ts';
import { grantsOn } from '../access/row-access.ts';
import { explained } from '../explain/explained.ts';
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

function refusalOf(code: 'FORBIDDEN' | 'WRONG_STATE', fields: Field[], complaint: string) {
  const faults = fields.map((field) => ({
    code,
    field: field.name,
    message: `${field.label} ${complaint}.`,
  }));
  return faults[0] && new Refusal(code, faults[0].message, faults);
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
  const cause = { kind: 'grant', entity, row, action, among } as const;
  if (grants.length === 0) throw await explained(writing, forbidden(entity, action), cause);
  const uncovered = fields.filter(
    (field) => !grants.some((grant) => permissions.covers(grant, action, field.name)),
  );
  const refused = refusalOf('FORBIDDEN', uncovered, 'is not yours to change');
  if (refused) throw await explained(writing, refused, cause);
  return grants;
}

export async function requireEditable(
  writing: Writing,
  entity: Entity,
  row: Row,
  fields: Field[] | 'delete',
): Promise<void> {
  const state = stateOf(entity, row);
  if (!state) return;
  const inState = `in the state ${state.label.toLowerCase()}`;
  const cause = { kind: 'editable', entity, row } as const;
  if (fields !== 'delete') {
    const refused = refusalOf(
      'WRONG_STATE',
      fields.filter((field) => !isEditable(state, field.name)),
      `cannot be changed ${inState}`,
    );
    if (refused) throw await explained(writing, refused, cause);
  }
  if (fields === 'delete' ? isEditable(state) : state.editable !== false) return;
  const verb = fields === 'delete' ? 'deleted' : 'changed';
  const message = `This ${entity.label.toLowerCase()} cannot be ${verb} ${inState}.`;
  throw await explained(writing, refusal('WRONG_STATE', message), cause);
}
