import { isWritable } from '../core/access/editable.ts';
import { permissionsOf } from '../core/access/permissions.ts';
import { refusal } from '../core/errors.ts';
import type { Entity, Field } from '../core/model/entity.ts';
import type { Transition } from '../core/model/lifecycle.ts';
import { findNamed } from '../core/model/model.ts';
import type { Context } from './context.ts';

export interface FieldPath {
  field: Field;
  /** The lines field that it is a cell of. */
  within?: Field;
  transition?: Transition;
}

/** Finds `receipt`, `lines.receipt` or `transition.receipt`, if the actor may ever fill it in. */
export function writableFieldAt({ app, actor }: Context, entity: Entity, path: string): FieldPath {
  const names = path.split('.');
  const isInput = names.length > 1 && !findNamed(entity.fields, names[0] ?? '')?.fields;
  const transition = isInput
    ? findNamed(entity.lifecycle?.transitions ?? [], names.shift() ?? '')
    : undefined;
  const top = findNamed(isInput ? (transition?.input ?? []) : entity.fields, names[0] ?? '');
  const field = names.length > 1 ? findNamed(top?.fields ?? [], names.slice(1).join('.')) : top;
  if (!top || !field)
    throw refusal(
      'BAD_REQUEST',
      (m) => m.records.noField(entity.name, path.slice(0, 100)),
      'field',
    );
  const permissions = permissionsOf(app.model, actor);
  const isGranted = transition
    ? permissions.has(entity.name, transition.name)
    : ['create', 'update'].some(
        (action) => permissions.covering(entity.name, action, top.name).length > 0,
      );
  if (!isGranted || !isWritable(top) || !isWritable(field))
    throw refusal('FORBIDDEN', (m) => m.records.notYourField(field.label));
  return { field, transition, within: field === top ? undefined : top };
}
