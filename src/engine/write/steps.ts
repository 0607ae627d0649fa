import { stateOf } from '../../core/access/editable.ts';
import { hasOrganisations } from '../../core/access/organisations.ts';
import { permissionsOf } from '../../core/access/permissions.ts';
import { refusal } from '../../core/errors.ts';
import type { Message } from '../../core/messages/catalogue.ts';
import type { Entity } from '../../core/model/entity.ts';
import {
  type Branch,
  type ErasedPart,
  startsFrom,
  type Transition,
} from '../../core/model/lifecycle.ts';
import { type Row, unchanged, type Values } from '../../core/values/value.ts';
import { explained } from '../explain/explained.ts';
import { holds, resolveAll } from '../resolve.ts';
import { applyConsequences } from './consequences.ts';
import { requireValid } from './constraints.ts';
import { deleteRecord } from './deletion.ts';
import { Draft, markUpdated } from './draft.ts';
import { runEffects } from './effects.ts';
import { eraseRecord } from './erase.ts';
import { refuseOutsiders, refuseStrangers } from './members.ts';
import { fillInOrganisation, keepInOrganisation } from './organisation.ts';
import { forbidden, requireEditable, requireGrant, writableAmong } from './permit.ts';
import { requireBearableSize } from './record-size.ts';
import { dropUnreadableReferences } from './references.ts';
import { unknownWithoutAnswer } from './rehearsal.ts';
import { nextNumber } from './series.ts';
import { saveRecord } from './storing.ts';
import { requireUnique } from './uniqueness.ts';
import { remember, type Step, type WriteContext } from './write-context.ts';

// Creating, updating, moving and deleting a record, in the order of a write that the language lays down.

export { markUpdated };

export interface Given {
  values: Record<string, unknown>;
  /** A request needs grants and obeys `editable` and `readonly`; what the specification derives does not. */
  source: 'request' | 'derived';
  /** Is called with the filled-in draft, before grants and constraints are checked against it. */
  inspect?(draft: Draft): Promise<void>;
  /** The reply to a transition's `ask`. Without it, such a transition is only rehearsed. */
  response?: Values;
  /** Is shown the record and the input of a transition with `ask`, before it is rehearsed. */
  beforeAsking?(writing: WriteContext, step: Step): Promise<void>;
}

export async function fill(draft: Draft, { values, source }: Given): Promise<void> {
  draft.accept(values, source);
  if (source === 'request') fillInOrganisation(draft);
  await dropUnreadableReferences(draft);
  if (hasOrganisations(draft.writing.app.model))
    await keepInOrganisation(draft, source === 'request');
}

export async function enterState(
  draft: Draft,
  branches: Branch[],
  variables: Values,
): Promise<void> {
  const { writing, row } = draft;
  for (const { when, state } of branches) {
    if (!(await holds(writing, when, variables))) continue;
    Object.assign(row, { state, stateSince: writing.now, _stay: Number(row.version) });
    return draft.derive();
  }
}

/** `stored` is the row as the database has it now. */
export async function store(draft: Draft, stored: Row | null): Promise<Row> {
  const { writing, entity, row } = draft;
  await requireValid(draft);
  requireBearableSize(entity, stored, row);
  await requireUnique(writing, entity, stored, row);
  await saveRecord(writing, entity, stored ?? undefined, row);
  remember(writing, entity, row.id, row);
  return row;
}

export async function createStep(
  writing: WriteContext,
  entity: Entity,
  given: Given,
): Promise<Row> {
  const isRequest = given.source === 'request';
  if (isRequest && !permissionsOf(writing.app.model, writing.actor).has(entity.name, 'create'))
    throw forbidden(entity, 'create');
  const draft = new Draft(writing, entity, entity.fields, null);
  const { row } = draft;
  markUpdated(draft);
  Object.assign(row, { createdAt: row.updatedAt, createdBy: row.updatedBy });
  // A plain initial state is known before the defaults, which may read it.
  const [first] = entity.lifecycle?.initial ?? [];
  if (first && !first.when)
    Object.assign(row, { state: first.state, stateSince: writing.now, _stay: 1 });
  await fill(draft, given);
  if (isRequest && entity.within) await refuseOutsiders(draft);
  if (entity.number && !entity.numberOn)
    Object.assign(row, await nextNumber(writing, entity, entity.number, row));
  await draft.derive();
  if (entity.lifecycle && first?.when)
    await enterState(draft, entity.lifecycle.initial, draft.scopeOf(draft.root));
  if (given.inspect) await given.inspect(draft);
  if (isRequest) {
    const fields = writableAmong(entity, given.values);
    await refuseStrangers(draft, await requireGrant(writing, entity, row, 'create', fields));
  }
  const after = await store(draft, null);
  const step = { entity, action: 'create', before: null, after, input: null };
  await applyConsequences(writing, step);
  const effects = entity.lifecycle?.on?.create;
  if (effects) await runEffects(writing, STEPS, effects, step);
  return row;
}

export async function updateStep(
  writing: WriteContext,
  entity: Entity,
  before: Row,
  given: Given,
): Promise<void> {
  const fields = writableAmong(entity, given.values);
  const grants =
    given.source === 'request'
      ? await requireGrant(writing, entity, before, 'update', fields)
      : undefined;
  if (grants) await requireEditable(writing, entity, before, fields);
  const draft = new Draft(writing, entity, entity.fields, before);
  await fill(draft, given);
  const isChanged = !unchanged(draft.row, before);
  if (isChanged) markUpdated(draft);
  await draft.derive();
  if (given.inspect) await given.inspect(draft);
  if (grants) {
    const kept = await requireGrant(writing, entity, draft.row, 'update', fields, grants);
    await refuseStrangers(draft, kept);
  }
  if (!isChanged) return requireValid(draft);
  const step = { entity, action: 'update', before, after: await store(draft, before), input: null };
  await applyConsequences(writing, step);
  const effects = entity.lifecycle?.on?.update;
  if (effects && writing.skipsOnUpdateOf !== before.id)
    await runEffects({ ...writing, skipsOnUpdateOf: before.id }, STEPS, effects, step);
}

export async function isAvailable(
  writing: WriteContext,
  row: Row,
  transition: Transition,
): Promise<boolean> {
  return startsFrom(transition, row.state) && holds(writing, transition.when, { record: row });
}

async function requireAvailable(
  writing: WriteContext,
  entity: Entity,
  row: Row,
  transition: Transition,
  given: Given,
) {
  if (await isAvailable(writing, row, transition)) return;
  // An effect may act on a record whose state its writer cannot read.
  const namesState = given.source === 'request' && !startsFrom(transition, row.state);
  const message: Message = (m) =>
    namesState
      ? m.records.notInState(transition.label, entity.label, stateOf(entity, row)?.label ?? '')
      : m.records.notNow(transition.label, entity.label);
  throw await explained(writing, refusal('WRONG_STATE', message), {
    kind: 'transition',
    row,
    transition,
  });
}

export async function transitionStep(
  outer: WriteContext,
  entity: Entity,
  before: Row,
  transition: Transition,
  given: Given,
): Promise<Step> {
  const { response } = given;
  const isRehearsal = transition.ask !== undefined && !response;
  const unknown = isRehearsal
    ? unknownWithoutAnswer(outer.app.model.entities, entity, transition)
    : undefined;
  const writing = unknown ? { ...outer, unknown } : outer;
  const grants =
    given.source === 'request' ? await requireGrant(writing, entity, before, transition.name) : [];
  await requireAvailable(writing, entity, before, transition, given);
  const asked = new Draft(writing, entity, transition.input, null, before);
  await fill(asked, given);
  await asked.derive();
  await given.inspect?.(asked);
  await refuseStrangers(asked, grants);
  await requireValid(asked);
  const input = asked.root.values;
  if (isRehearsal)
    await given.beforeAsking?.(outer, {
      entity,
      action: transition.name,
      before,
      after: before,
      input,
    });
  const known = { before, input, ...(response && { response }) };
  const set = transition.set.filter(({ field }) => !unknown?.has(`${entity.name}.${field}`));
  const draft = new Draft(writing, entity, entity.fields, before);
  let record = before;
  if (entity.number && before.number === null && entity.numberOn?.includes(transition.name)) {
    Object.assign(draft.row, await nextNumber(writing, entity, entity.number, before));
    await draft.derive();
    record = draft.snapshot();
  }
  await fill(draft, {
    values: await resolveAll(writing, set, { ...known, record }),
    source: 'derived',
  });
  markUpdated(draft);
  await draft.derive();
  let stored = before;
  if (transition.set.length > 0 && transition.to?.[0]?.when && draft.faults.length === 0) {
    // The conditions read the result, which they may also reach through other records.
    await requireUnique(writing, entity, before, draft.row);
    await saveRecord(writing, entity, before, draft.row);
    stored = draft.snapshot();
  }
  if (transition.to && !unknown?.has(`${entity.name}.state`))
    await enterState(draft, transition.to, { ...known, record: draft.row });
  const step = {
    entity,
    action: transition.name,
    before,
    after: await store(draft, stored),
    input,
    response,
  };
  await applyConsequences(writing, step);
  await runEffects(writing, STEPS, transition.effects, step);
  writing.app.observe?.(transition, true);
  return step;
}

/** Deletes a record in whatever state it is. A request must first pass `requireEditable`. */
export function deleteStep(writing: WriteContext, entity: Entity, row: Row): Promise<void> {
  return deleteRecord(writing, STEPS, entity, row);
}

export function eraseStep(
  writing: WriteContext,
  entity: Entity,
  row: Row,
  part?: ErasedPart,
): Promise<void> {
  return eraseRecord(writing, STEPS, entity, row, part);
}

/** The steps of a write, for the effects and cascades that take them in turn. */
export interface Steps {
  create: typeof createStep;
  update: typeof updateStep;
  transition: typeof transitionStep;
  delete: typeof deleteStep;
  erase: typeof eraseStep;
}

export const STEPS: Steps = {
  create: createStep,
  update: updateStep,
  transition: transitionStep,
  delete: deleteStep,
  erase: eraseStep,
};
