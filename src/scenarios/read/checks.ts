import { ALWAYS_READABLE } from '../../core/model/built-in-fields.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { ACTIONS } from '../../core/model/names.ts';
import { distinct, resolve, resolveFields } from '../../spec/build/context.ts';
import { quote } from '../../spec/reporter.ts';
import type { Scalar } from '../../spec/yaml/node.ts';
import type { Checks } from '../scenario.ts';
import type { StepDraft } from './keys.ts';
import type { ReadContext } from './names.ts';
import { fieldValueFrom } from './values.ts';

const RECORD_ACTIONS = ['read', 'update', 'delete', 'comment'];

export function textField(name: string): Field {
  return { name, label: name, type: 'text', required: false, unique: false, readonly: true };
}

export function checksFrom(reading: ReadContext, draft: StepDraft, entity: Entity): Checks {
  const fields = [...entity.fields, textField('_title')];
  const expect = (draft.expect ?? []).flatMap(({ name, draft: node }) => {
    const field = resolve(reading, name, fields, 'field', entity.name);
    return field && node ? { field, value: fieldValueFrom(reading, node, field) } : [];
  });
  const hidden = resolveFields(reading, draft.hidden ?? [], entity, ({ name }) =>
    ALWAYS_READABLE.includes(name) ? 'comes with every read, so it is never hidden' : undefined,
  );
  const actions = (names: Scalar[] = []) =>
    distinct(names.map((name) => actionFrom(reading, name, entity)));
  return { expect, hidden, can: actions(draft.can), cannot: actions(draft.cannot) };
}

function actionFrom(reading: ReadContext, name: Scalar, entity: Entity): string | undefined {
  const transitions = entity.lifecycle?.transitions.map((transition) => transition.name) ?? [];
  const actions = [...RECORD_ACTIONS, ...transitions];
  if (actions.includes(name.value) || !ACTIONS.some((action) => action === name.value)) {
    return resolve(reading, name, actions, 'action', entity.name);
  }
  const message = `${quote(name.value)} is not an action on one record.`;
  const help = `Choose from: ${actions.join(', ')}.`;
  return reading.reporter.error(name.span, 'unknown-action', message, help);
}
