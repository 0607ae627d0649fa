import { BUILT_IN_ERRORS } from '../../core/errors.ts';
import { inputType, RESPONSE, typeOfField } from '../../core/expression/types.ts';
import type { Entity, Field, Rule } from '../../core/model/entity.ts';
import type { Transition } from '../../core/model/lifecycle.ts';
import { findNamed } from '../../core/model/model.ts';
import type { rule } from '../keys/rules.ts';
import type { SpecificationDraft } from '../keys/specification.ts';
import type { Scalar } from '../yaml/node.ts';
import type { ValueOf } from '../yaml/shape.ts';
import {
  type Context,
  chooseKey,
  distinct,
  extend,
  namedFrom,
  refuseKeys,
  resolve,
  resolveEntity,
  scopeOf,
} from './context.ts';
import { conditionOf } from './expressions.ts';

const WRITES = ['create', 'update', 'delete'];

export const errorCodesOf = ({ errors = [] }: SpecificationDraft) => [
  ...errors.map(({ name }) => name.value),
  ...Object.keys(BUILT_IN_ERRORS),
];

export function addRules(context: Context, spec: SpecificationDraft): void {
  const codes = errorCodesOf(spec);
  for (const { name, draft: drafts = [] } of spec.rules ?? []) {
    const entity = resolveEntity(context, name);
    for (const { name: ruleName, draft } of drafts) {
      if (entity && draft) entity.rules.push(buildRule(context, entity, ruleName, draft, codes));
    }
  }
}

function buildRule(
  context: Context,
  entity: Entity,
  name: Scalar,
  draft: ValueOf<typeof rule>,
  codes: string[],
): Rule {
  if (chooseKey(context, draft, ['check', 'never']) === 'never') {
    refuseKeys(context, draft, ['on', 'error', 'field'], 'on a promise, which refuses nothing');
  }
  const transitions = entity.lifecycle?.transitions ?? [];
  const actions = [...WRITES, ...transitions.map((transition) => transition.name)];
  const on = draft.on?.map((action) => resolve(context, action, actions, 'action', entity.name));
  if (on?.includes(undefined)) context.reporter.suppressUsesOf('input');
  const named = transitions.filter((transition) => on?.includes(transition.name));
  const hasInput = named.length > 0 && !on?.some((action) => action && WRITES.includes(action));
  const input = hasInput ? sharedInput(named, entity.name) : [];
  const base = scopeOf(context, entity, 'before', 'user');
  const asks = hasInput && named.every(({ ask }) => ask);
  const scope = hasInput
    ? extend(base, { input: inputType(input, entity.name), ...(asks && { response: RESPONSE }) })
    : base;
  return {
    ...namedFrom(name, draft),
    check: conditionOf(scope, draft.check),
    never: conditionOf(scope, draft.never),
    when: conditionOf(scope, draft.when),
    error: resolve(context, draft.error, codes, 'error'),
    field: resolve(context, draft.field, [...entity.fields, ...input], 'field', entity.name)?.name,
    on: on && distinct(on),
  };
}

/** The input fields that all of these transitions ask for, under one name and one type. */
function sharedInput([first, ...others]: Transition[], entity: string): Field[] {
  const typeOf = (field: Field | undefined) => field && JSON.stringify(typeOfField(field, entity));
  return (first?.input ?? []).filter((field) =>
    others.every(({ input }) => typeOf(findNamed(input, field.name)) === typeOf(field)),
  );
}
