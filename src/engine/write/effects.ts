import { stateOf } from '../../core/access/editable.ts';
import { refusal, withFaults } from '../../core/errors.ts';
import { byKind } from '../../core/kinds.ts';
import type { Message } from '../../core/messages/catalogue.ts';
import { traitsOfEffect } from '../../core/model/effect-kinds.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Effect } from '../../core/model/lifecycle.ts';
import { getNamed } from '../../core/model/model.ts';
import { asList, identity, type Row, type Values } from '../../core/values/value.ts';
import { notFound } from '../context.ts';
import { explained } from '../explain/explained.ts';
import { endLinks } from '../links/end.ts';
import { holds, resolve, resolveAll } from '../resolve.ts';
import { NeedsAnswer, needsAnswer } from './rehearsal.ts';
import type { Given, Steps } from './steps.ts';
import {
  currentRow,
  deeper,
  isBusinessError,
  type Step,
  variablesOf,
  type WriteContext,
} from './write-context.ts';

// An effect takes the same steps as a request, and those steps may have effects of their own. The
// steps are passed in as `Steps`, so that the two files do not import each other.

/** What one run of an effect works with. */
interface Run {
  writing: WriteContext;
  steps: Steps;
  entity: Entity;
  given: Given;
  /** The ids of its target's records. */
  targets: string[];
}

/** Each record is read when its turn comes, since the step before may have changed or deleted it. */
async function* targetRows({ writing, entity, targets }: Run): AsyncIterable<Row> {
  for (const id of targets) {
    const row = await currentRow(writing, entity, id);
    if (row) yield row;
  }
}

const carryOut = byKind<Effect, Promise<unknown>, [Run]>({
  create: (_, { writing, steps, entity, given }) => steps.create(writing, entity, given),
  update: async (_, run) => {
    const { writing, steps, entity, given } = run;
    for await (const row of targetRows(run)) {
      // A child's `on.delete` may update the parent whose deletion is taking it along.
      if (writing.dying.has(row.id)) continue;
      if (stateOf(entity, row)?.final) {
        const message: Message = (m) => m.records.finalState(entity.label);
        throw await explained(writing, refusal('WRONG_STATE', message), {
          kind: 'final',
          entity,
          row,
        });
      }
      await steps.update(writing, entity, row, given);
    }
  },
  do: async (effect, run) => {
    const { writing, steps, entity, given } = run;
    const transition = getNamed(entity.lifecycle?.transitions ?? [], effect.transition);
    for await (const row of targetRows(run))
      await steps.transition(writing, entity, row, transition, given);
  },
  delete: async (_, run) => {
    for await (const row of targetRows(run)) await run.steps.delete(run.writing, run.entity, row);
  },
  revoke: async (_, { writing, entity, targets }) => {
    for (const id of targets) await endLinks(writing, entity, id, { keepsNew: true });
  },
  erase: async ({ part }, run) => {
    for await (const row of targetRows(run))
      await run.steps.erase(run.writing, run.entity, row, part);
  },
});

async function applyEffect(effect: Effect, run: Run): Promise<void> {
  try {
    await carryOut(effect, run);
  } catch (error) {
    if (!isBusinessError(error)) throw error;
    // The fields at fault are another record's, not those of the writer's form.
    const refused = withFaults(
      error,
      error.errors.map((fault) => ({ ...fault, field: null })),
    );
    throw await explained(run.writing, refused, { kind: 'effect', effect });
  }
}

/** Runs one effect, once for each item of its `each`. A null target is passed over, unless it `mustFind` one. */
export async function runEffect(
  writing: WriteContext,
  steps: Steps,
  effect: Effect,
  shared: Values,
  { mustFind = false } = {},
): Promise<void> {
  const entity = getNamed(writing.app.model.entities, effect.entity);
  const { target } = traitsOfEffect(effect);
  if (
    needsAnswer(
      writing,
      effect.each,
      effect.when,
      target,
      ...effect.values.map(({ value }) => value),
    )
  )
    throw new NeedsAnswer();
  for (const item of effect.each ? asList(await resolve(writing, effect.each, shared)) : [null]) {
    const variables = { ...shared, item };
    if (!(await holds(writing, effect.when, variables))) continue;
    const values = await resolveAll(writing, effect.values, variables);
    const found = target ? identity(await resolve(writing, target, variables)) : [];
    if (found === null && mustFind) throw notFound(entity);
    const ids = asList(found);
    await applyEffect(effect, {
      writing: deeper(writing),
      steps,
      entity,
      given: { values, source: 'derived' },
      targets: [...new Set(ids)].filter((id) => id !== null) as string[],
    });
  }
}

/** Runs the effects of a step in order. Each sees the record as the effects before it have left it. */
export async function runEffects(
  writing: WriteContext,
  steps: Steps,
  effects: Effect[],
  step: Step,
): Promise<void> {
  for (const effect of effects) {
    const after = (await currentRow(writing, step.entity, step.after.id)) ?? step.after;
    await runEffect(writing, steps, effect, variablesOf(writing, { ...step, after }));
  }
}
