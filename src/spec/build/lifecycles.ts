import type { Expression } from '../../core/expression/tree.ts';
import { inputType, RESPONSE, TEXT } from '../../core/expression/types.ts';
import type { Entity } from '../../core/model/entity.ts';
import {
  type Branch,
  hasStates,
  type Lifecycle,
  WRITE_EVENTS,
  type WriteEvent,
} from '../../core/model/lifecycle.ts';
import { isWebAddress } from '../../core/values/web-address.ts';
import type { branch } from '../keys/lifecycles.ts';
import type { Scalar } from '../yaml/node.ts';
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
import type { LifecycleOutline, TransitionDraft, TransitionOutline } from './lifecycle-outline.ts';
import { questionOf } from './question.ts';
import { addTiming } from './timing.ts';
import { assignmentsFrom, isExpression, valueFrom } from './values.ts';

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
  if (draft.on) lifecycle.on = writeEffectsOf(context, entity, draft.on);
}

function writeEffectsOf(
  context: Context,
  entity: Entity,
  draft: NonNullable<LifecycleOutline['draft']['on']>,
): Lifecycle['on'] {
  if (entity.name === 'User')
    refuseKeys(context, draft, ['delete'], 'on User, since users are never deleted');
  const scope = scopeOf(context, entity, 'before', 'user');
  const effectsOf = (event: WriteEvent) =>
    (draft[event] ?? []).flatMap((own) => buildEffect(scope, own) ?? []);
  return Object.fromEntries(
    WRITE_EVENTS.filter((event) => draft[event]?.length).map((event) => [event, effectsOf(event)]),
  );
}

/** Without `from`, every state that is not final. */
function sourcesOf(
  context: Context,
  entity: Entity,
  { states }: Lifecycle,
  draft: TransitionDraft,
) {
  if (draft.keys.from) {
    const named = (draft.from ?? []).map((name) =>
      resolve(context, name, states, 'state', entity.name),
    );
    return distinct(named.map((state) => state?.name));
  }
  const open = states.filter(({ final }) => !final).map(({ name }) => name);
  if (open.length === 0) requireKey(context, draft, 'from', states[0]?.name ?? 'STATE');
  return open;
}

function completeTransition(
  context: Context,
  entity: Entity,
  lifecycle: Lifecycle,
  outline: TransitionOutline,
): void {
  const { transition, draft } = outline;
  const input = inputType(transition.input, entity.name);
  const scope = extend(scopeOf(context, entity, 'before', 'user'), {
    input,
    ...(draft.keys.ask && { response: RESPONSE }),
  });
  if (hasStates(entity)) {
    transition.from = sourcesOf(context, entity, lifecycle, draft);
    transition.to = draft.to && branchesOf(scope, draft.to, entity.name, lifecycle);
  } else {
    const help = 'Give the lifecycle `initial` and `states`, or leave this out.';
    refuseKeys(context, draft, ['from', 'to'], 'in a lifecycle without states', help);
  }
  transition.when = conditionOf(scopeOf(context, entity, 'user'), draft.when);
  transition.question =
    draft.confirm && questionOf(scopeOf(context, entity, 'user'), draft.confirm);
  transition.confirm = transition.question
    ?.map((part) => (typeof part === 'string' ? part : '…'))
    .join('');
  transition.set = assignmentsFrom(scope, draft.set ?? [], { ...entity, entity: entity.name });
  transition.effects = (draft.effects ?? []).flatMap((own) => buildEffect(scope, own) ?? []);
  transition.open = draft.open && addressOf(scope, draft.open);
  if (draft.keys.ask) {
    const help = 'Only a request can run it. Use a call with `on` and `success` instead.';
    refuseKeys(context, draft, ['after', 'at', 'every', 'auto'], 'together with `ask`', help);
  }
  addTiming(context, entity, outline);
}

function addressOf(scope: Scope, scalar: Scalar): Expression {
  if (!isExpression(scalar) && !isWebAddress(scalar.value)) {
    const message = '`open` takes an http or https address, or `=` and an expression.';
    scope.context.reporter.error(scalar.span, 'invalid-url', message);
  }
  return valueFrom(scope, scalar, TEXT);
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
