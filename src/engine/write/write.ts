import { type Actor, withinOf } from '../../core/access/actor.ts';
import { Budget } from '../../core/budget.ts';
import { refusal } from '../../core/errors.ts';
import type { Expression } from '../../core/expression/tree.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Transition } from '../../core/model/lifecycle.ts';
import { findNamed } from '../../core/model/model.ts';
import { fillRoute } from '../../core/model/routes.ts';
import { isStorable } from '../../core/values/text.ts';
import { isValues, type Row, type Value } from '../../core/values/value.ts';
import { isWebAddress } from '../../core/values/web-address.ts';
import { type Purpose, withSavepoint } from '../../store/database.ts';
import { grantsOn } from '../access/row-access.ts';
import { askAndWrite } from '../calls/ask.ts';
import { type App, notFound } from '../context.ts';
import { ClosingWords } from '../links/closing-words.ts';
import { findRecord } from '../read/get.ts';
import { resolve } from '../resolve.ts';
import { transact } from '../revision.ts';
import { type SentForm, valuesOfForm } from '../screens/form.ts';
import { runAutomaticTransitions } from './automatic.ts';
import { holdUpsOf } from './held-up.ts';
import {
  earlierOutcome,
  fingerprint,
  type Idempotency,
  keepResult,
  type Outcome,
} from './idempotency.ts';
import { requireEditable, requireGrant } from './permit.ts';
import { NeedsAnswer } from './rehearsal.ts';
import { createStep, deleteStep, type Given, transitionStep, updateStep } from './steps.ts';
import {
  currentRow,
  type Step,
  variablesOf,
  type WriteContext,
  withWriteContext,
} from './write-context.ts';

export type Action = { values?: unknown } & (
  | { action: 'create'; form?: SentForm }
  | { action: 'update' | 'delete'; id: string }
  | { action: 'transition'; id: string; transition: string }
);

export type Command = Action & { entity: Entity };

export interface WriteOptions {
  /** The write is `STALE` unless the record has one of these versions. */
  versions?: number[];
  dryRun?: boolean;
  idempotency?: Idempotency;
  inspect?: Given['inspect'];
  /** For a transition with `ask`. See `ask.ts`. */
  asking?: Pick<Given, 'response' | 'beforeAsking'>;
  /** Is told where a transition sends the browser. */
  onOpen?(address: string): void;
}

/** Runs `work` as one transaction, and tells the other processes what it did. */
export async function inWrite<Result>(
  app: App,
  actor: Actor,
  work: (writing: WriteContext) => Promise<Result>,
  keep = true,
  purpose: Purpose | undefined = keep ? undefined : 'preview',
): Promise<Result> {
  let changeEvents = new Set<string>();
  const result = await transact(
    app,
    (transaction) =>
      withWriteContext(app, actor, transaction, (unmetered) => {
        const writing = Object.assign(unmetered, { budget: new Budget() });
        ({ changeEvents } = writing);
        return keep ? work(writing) : withSavepoint(transaction, () => work(writing), false);
      }),
    purpose,
  );
  if (keep) for (const message of changeEvents) app.database.publish(message);
  return result;
}

/** For signing in and out, which need not wait for an import as long as they change no record. */
export const inSignIn = <Result>(
  app: App,
  actor: Actor,
  work: (writing: WriteContext) => Promise<Result>,
) => inWrite(app, actor, work, true, 'signIn');

export async function findAsActor(writing: WriteContext, entity: Entity, id: string): Promise<Row> {
  const row = isStorable(id) ? await currentRow(writing, entity, id) : undefined;
  if (!row || (await grantsOn(writing, entity, row, 'read')).length === 0) throw notFound(entity);
  return row;
}

async function addressToOpen(writing: WriteContext, open: Expression, step: Step) {
  const after = (await currentRow(writing, step.entity, step.after.id)) ?? step.after;
  const address = await resolve(writing, open, variablesOf(writing, { ...step, after }));
  if (address === null || isWebAddress(String(address))) return address as string | null;
  throw refusal('INVALID', (m) => m.deliveries.badAddressToOpen);
}

async function move(
  writing: WriteContext,
  entity: Entity,
  row: Row,
  transition: Transition,
  given: Given,
  { onOpen }: WriteOptions,
): Promise<void> {
  const step = await transitionStep(writing, entity, row, transition, given);
  const address = transition.open && (await addressToOpen(writing, transition.open, step));
  if (address) onOpen?.(address);
}

/** A form's `then` needs its own grant, but unlike a request for a transition, no `read`. */
async function create(
  writing: WriteContext,
  { entity, form }: Command & { action: 'create' },
  given: Given,
  options: WriteOptions,
): Promise<string> {
  const values = form && { ...given.values, ...(await valuesOfForm(writing, entity, form)) };
  const { id } = await createStep(writing, entity, values ? { ...given, values } : given);
  const transition =
    form && findNamed(entity.lifecycle?.transitions ?? [], form.screen.transition ?? '');
  const row = transition && (await currentRow(writing, entity, id));
  if (transition && row)
    await move(writing, entity, row, transition, { values: {}, source: 'request' }, options);
  await runAutomaticTransitions(writing);
  return id;
}

/** Carries out a command within a transaction, and gives the record's id. */
export async function perform(
  writing: WriteContext,
  command: Command,
  options: WriteOptions = {},
): Promise<string> {
  const { entity } = command;
  const values = (command.values ?? {}) as Value;
  if (!isValues(values)) throw refusal('BAD_REQUEST', (m) => m.requests.valuesNoObject);
  const { inspect, asking } = options;
  const given: Given = {
    values,
    source: 'request',
    inspect,
    response: asking?.response,
    beforeAsking: asking?.beforeAsking,
  };
  if (command.action === 'create') return create(writing, command, given, options);
  const row = await findAsActor(writing, entity, command.id);
  if (options.versions && !options.versions.includes(Number(row.version))) {
    throw refusal('STALE', (m) => m.records.stale(entity.label));
  }
  if (command.action === 'update') await updateStep(writing, entity, row, given);
  if (command.action === 'delete') {
    await requireGrant(writing, entity, row, 'delete');
    await requireEditable(writing, entity, row, 'delete');
    await deleteStep(writing, entity, row);
  }
  if (command.action === 'transition') {
    const transition = findNamed(entity.lifecycle?.transitions ?? [], command.transition);
    if (!transition)
      throw refusal('NOT_FOUND', (m) =>
        m.records.noTransition(entity.name, command.transition.slice(0, 100)),
      );
    if (transition.ask && !given.response) {
      await transitionStep(writing, entity, row, transition, given).catch((error) => {
        if (!(error instanceof NeedsAnswer)) throw error;
      });
      return row.id;
    }
    await move(writing, entity, row, transition, given, options);
  }
  await runAutomaticTransitions(writing);
  return row.id;
}

/** They are added after the result is kept, so that a repeated request gets them as they are then. */
async function withHoldUps(
  writing: WriteContext,
  outcome: Outcome,
  records: Map<string, Entity>,
): Promise<Outcome> {
  const holdUps = await holdUpsOf(writing, records, outcome.id);
  return holdUps.length > 0 ? { ...outcome, _heldUp: holdUps } : outcome;
}

/** Tells a repeat of a request from another one under the same key. */
function requestOf(actor: Actor, { form, ...command }: Command & { form?: SentForm }): string {
  const bearsOnWrite = form?.screen.values ?? form?.screen.transition;
  return fingerprint({
    ...command,
    entity: command.entity.name,
    within: withinOf(actor),
    ...(form && bearsOnWrite && { form: fillRoute(form.screen.route, form.segments) }),
  });
}

/** One transaction of the write path. Gives the caller's view of the result. */
function writeOnce(
  app: App,
  actor: Actor,
  command: Command,
  options: WriteOptions,
): Promise<Outcome> {
  const { entity } = command;
  const { idempotency, dryRun } = options;
  const request = idempotency ? requestOf(actor, command) : '';
  const form = command.action === 'create' ? command.form : undefined;
  const done = form?.screen.done && new ClosingWords(form, idempotency);
  async function work(writing: WriteContext): Promise<Outcome> {
    const shown = (kept: Outcome) => done?.toShow(writing, kept) ?? kept;
    const earlier = idempotency && (await earlierOutcome(writing, entity, idempotency, request));
    if (earlier) return withHoldUps(writing, await shown(earlier), new Map([[earlier.id, entity]]));
    const extras: { _open?: string; _done?: string } = {};
    const onOpen = (_open: string) => Object.assign(extras, { _open });
    const scope = done && (await done.scope(writing));
    const id = await perform(writing, command, Object.assign({}, options, { onOpen }));
    if (done) extras._done = await done.toKeep(writing, { ...scope, record: id });
    const outcome = Object.assign(
      (await findRecord(writing, entity, id)) ?? { id, _can: [] as [] },
      extras,
    );
    if (idempotency) await keepResult(writing, idempotency, request, outcome);
    return writing.heldUp.size > 0
      ? withHoldUps(writing, await shown(outcome), writing.heldUp)
      : shown(outcome);
  }
  return inWrite(app, actor, work, !dryRun);
}

/** The write path. Gives the caller's view of the result. */
export function write(
  app: App,
  actor: Actor,
  command: Command,
  options: WriteOptions = {},
): Promise<Outcome> {
  const transitions = command.entity.lifecycle?.transitions ?? [];
  const ask = command.action === 'transition' && findNamed(transitions, command.transition)?.ask;
  if (!ask || options.dryRun) return writeOnce(app, actor, command, options);
  const attempt = (more: WriteOptions) => writeOnce(app, actor, command, { ...options, ...more });
  return askAndWrite(app, actor, { call: ask, idempotency: options.idempotency, attempt });
}
