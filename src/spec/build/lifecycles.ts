import { inputType } from '../../core/expression/types.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Branch, Lifecycle } from '../../core/model/lifecycle.ts';
import type { branch } from '../keys/lifecycles.ts';
import type { ValueOf } from '../yaml/shape.ts';
import {
  type Context,
  distinct,
  extend,
  refuseKeys,
  requireKey,
  resolve,
  resolveFields,
  type Scope,
  scopeOf,
} from './context.ts';
import { buildEffect } from './effects.ts';
import type { EntityOutline } from './entity-outline.ts';
import { conditionOf } from './expressions.ts';
import { addFieldExpressions } from './field-expressions.ts';
import { whyNotWritable } from './field-kinds.ts';
import type { LifecycleOutline, TransitionOutline } from './lifecycle-outline.ts';
import { addTiming } from './timing.ts';
import { assignmentsFrom } from './values.ts';

export function completeLifecycles(context: Context, outlines: EntityOutline[]): void {
  // Inputs come first, since an effect checks its values against another transition's input.
  for (const { entity, lifecycle } of outlines) {
    for (const { transition, input } of lifecycle?.transitions ?? []) {
      const local = { input: inputType(transition.input, entity.name) };
      addFieldExpressions(context, entity, input, local);
    }
  }
  for (const { entity, lifecycle } of outlines) {
    if (lifecycle) completeLifecycle(context, entity, lifecycle);
  }
}

function completeLifecycle(context: Context, entity: Entity, outline: LifecycleOutline): void {
  const { lifecycle, draft, transitions } = outline;
  const scope = scopeOf(context, entity, 'user');
  lifecycle.initial = branchesOf(scope, draft.initial ?? [], entity.name, lifecycle);
  lifecycle.states.forEach((state, index) => {
    const editable = draft.states?.[index]?.draft?.editable;
    if (!Array.isArray(editable)) return;
    state.editable = resolveFields(context, editable, entity, whyNotWritable);
  });
  for (const own of transitions) completeTransition(context, entity, lifecycle, own);
}

function completeTransition(
  context: Context,
  entity: Entity,
  lifecycle: Lifecycle,
  outline: TransitionOutline,
): void {
  const { transition, draft } = outline;
  const input = inputType(transition.input, entity.name);
  const scope = extend(scopeOf(context, entity, 'before', 'user'), { input });
  transition.from = distinct(
    (draft.from ?? []).map(
      (name) => resolve(context, name, lifecycle.states, 'state', entity.name)?.name,
    ),
  );
  transition.to = draft.to && branchesOf(scope, draft.to, entity.name, lifecycle);
  transition.when = conditionOf(scopeOf(context, entity, 'user'), draft.when);
  transition.set = assignmentsFrom(scope, draft.set ?? [], { ...entity, entity: entity.name });
  transition.effects = (draft.effects ?? []).flatMap((own) => buildEffect(scope, own) ?? []);
  addTiming(context, entity, outline);
}

function branchesOf(
  scope: Scope,
  drafts: ValueOf<typeof branch>[],
  owner: string,
  { states }: Lifecycle,
): Branch[] {
  const { context } = scope;
  return drafts.map((draft, index) => {
    if (index < drafts.length - 1) requireKey(context, draft, 'when', 'CONDITION');
    else {
      const help = 'Add a last branch with no `when`, for when nothing else matches.';
      refuseKeys(context, draft, ['when'], 'on the last branch', help);
    }
    const state = resolve(context, draft.state, states, 'state', owner)?.name ?? '';
    return { when: conditionOf(scope, draft.when), state };
  });
}
