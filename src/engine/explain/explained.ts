import type { Reason } from '../../core/api/explanation.ts';
import type { Fault, Refusal } from '../../core/errors.ts';
import { recordType } from '../../core/expression/types.ts';
import { traitsOfEffect } from '../../core/model/effect-kinds.ts';
import type { Entity, Field, Rule } from '../../core/model/entity.ts';
import type { Effect, Transition } from '../../core/model/lifecycle.ts';
import type { Row } from '../../core/values/value.ts';
import type { Context } from '../context.ts';
import type { Draft } from '../write/draft.ts';
import { type Step, variablesOf, type WriteContext } from '../write/write-context.ts';
import { whyDuplicate, whyHeld, whyInvalid } from './fields.ts';
import { type Attempt, whyNotGranted } from './grants.ts';
import { conditionsOf } from './parts.ts';
import { shown } from './shown.ts';
import { whyNotAvailable, whyNotEditable } from './states.ts';

/** The facts that the write path passes along with a refusal, from which `dev` explains it. */
type Cause =
  | ({ kind: 'grant' } & Attempt)
  | { kind: 'editable' | 'final' | 'unique'; entity: Entity; row: Row }
  | { kind: 'transition'; row: Row; transition: Transition }
  | { kind: 'draft'; draft: Draft }
  | { kind: 'rule'; rule: Rule; step: Step }
  | { kind: 'effect'; effect: Effect }
  | { kind: 'held'; entity: Entity; field: Field; row: Row; inner?: Refusal };

function named(context: Context, entity: Entity, row: Row): Promise<string> {
  return shown(context, row, recordType(entity.name));
}

async function whyBroken(writing: WriteContext, rule: Rule, step: Step): Promise<Reason> {
  const { name, when, check, position } = rule;
  return {
    kind: 'rule',
    message: `The rule \`${name}\` does not hold for ${await named(writing, step.entity, step.after)}.`,
    position,
    conditions: await conditionsOf(writing, { when, check }, variablesOf(writing, step)),
  };
}

function whyUndone(effect: Effect): Reason {
  const { action } = traitsOfEffect(effect);
  const message = `This effect, \`${action}\` on \`${effect.entity}\`, was refused. That undoes the whole write.`;
  return { kind: 'effect', message, position: effect.position, conditions: [] };
}

async function reasonsFor(writing: WriteContext, cause: Cause, fault: Fault): Promise<Reason[]> {
  switch (cause.kind) {
    case 'grant':
      return whyNotGranted(writing, { ...cause, field: fault.field });
    case 'editable':
    case 'final':
      return whyNotEditable(cause.entity, cause.row, cause.kind === 'final');
    case 'unique':
      return whyDuplicate(writing, cause.entity, cause.row, fault);
    case 'transition':
      return whyNotAvailable(writing, cause.row, cause.transition);
    case 'draft':
      return whyInvalid(cause.draft, fault);
    case 'rule':
      return [await whyBroken(writing, cause.rule, cause.step)];
    case 'effect':
      return [whyUndone(cause.effect), ...(fault.why ?? [])];
    case 'held':
      return [
        whyHeld(cause.field, await named(writing, cause.entity, cause.row)),
        ...(cause.inner?.errors.flatMap(({ why }) => why ?? []) ?? []),
      ];
  }
}

/** Under `dev`, adds its reasons to a fault, while the transaction still shows what decided. */
export async function explainedFault(
  writing: WriteContext,
  fault: Fault,
  cause: Cause,
): Promise<Fault> {
  if (!writing.app.explains) return fault;
  const why = await reasonsFor(writing, cause, fault);
  return why.length > 0 ? Object.assign(fault, { why }) : fault;
}

export async function explained(writing: WriteContext, refused: Refusal, cause: Cause) {
  for (const fault of refused.errors) await explainedFault(writing, fault, cause);
  return refused;
}
