import { randomUUID } from 'node:crypto';
import type { Actor } from '../../core/access/actor.ts';
import { linkRolesOf } from '../../core/access/links.ts';
import { messageOf, Refusal, refusal } from '../../core/errors.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Row, Values } from '../../core/values/value.ts';
import { type Connection, withSavepoint } from '../../store/database.ts';
import { FreeNumbers } from '../../store/free-numbers.ts';
import { loadRow } from '../../store/rows.ts';
import { hasLines } from '../../store/schema/names.ts';
import { Counters } from '../../store/tables/counters.ts';
import { type App, type Context, contextOf, inScope, messagesOf } from '../context.ts';
import { MaintainedRollUps } from '../roll-ups/roll-ups.ts';
import { Turns } from './turns.ts';

export const DEEPEST_WRITE = 32;

/** One transaction of the write path. Copies of it share everything but their actor and depth. */
export interface WriteContext extends Context {
  readonly transaction: Connection;
  /** Refusal messages quote only values that this actor may read. */
  readonly audience: Actor;
  /** How many effects and automatic transitions led here. */
  readonly depth: number;
  /** How many timers, each due at once, led here. */
  readonly timerDepth: number;
  /** The latest state of each record seen; undefined for one that is gone. */
  readonly rows: Map<string, Row | undefined>;
  /** Records whose automatic transitions are yet to be tried. */
  readonly awaitingAutomatic: Map<string, Entity>;
  /** Records whose deletion is under way, so that a circle of cascades does not delete one twice. */
  readonly dying: Set<string>;
  /** The record whose `on.update` is running. What that writes to the record does not run it again. */
  readonly skipsOnUpdateOf?: string;
  /** For each record whose deletion led here, what is to be erased of it once it is gone. */
  readonly erasures?: ReadonlyMap<string, PendingErasure[]>;
  /** Present in a rehearsal: the fields that depend on the answer. See `rehearsal.ts`. */
  readonly unknown?: ReadonlySet<string>;
  /** Records on which an automatic transition was refused. */
  readonly heldUp: Map<string, Entity>;
  /** The change events to publish after the commit. */
  readonly changeEvents: Set<string>;
  readonly turns: Turns;
  /** Present within `withWriteContext`. */
  readonly counters?: Counters;
  readonly freeNumbers?: FreeNumbers;
}

export interface PendingErasure {
  isWhole: boolean;
  forget(): Promise<void>;
}

/** One create, update, delete or transition on one record. */
export interface Step {
  entity: Entity;
  /** `create`, `update`, `delete` or a transition. */
  action: string;
  before: Row | null;
  /** For a deletion, the record as it was. */
  after: Row;
  input: Values | null;
  /** The reply to a transition's `ask`. */
  response?: Values;
}

export function writeContextOf(app: App, actor: Actor, transaction: Connection): WriteContext {
  const { now, today, constants } = contextOf(app, actor);
  return {
    app,
    actor,
    now,
    today,
    constants,
    transaction,
    reader: transaction,
    linkStamp: linkRolesOf(app.model).length > 0 ? randomUUID() : undefined,
    audience: actor,
    depth: 0,
    timerDepth: 0,
    rows: new Map(),
    awaitingAutomatic: new Map(),
    dying: new Set(),
    heldUp: new Map(),
    changeEvents: new Set(),
    turns: new Turns(),
    // Listed so that all contexts have one shape, which makes reading them quicker.
    budget: undefined,
    counters: undefined,
    freeNumbers: undefined,
    rollUps: undefined,
  };
}

/**
 * For work that may write many records, and changes them only by the steps of the write path. Its
 * context keeps roll-ups and series in memory, and stores the series once `work` is done.
 */
export async function withWriteContext<Result>(
  app: App,
  actor: Actor,
  transaction: Connection,
  work: (writing: WriteContext) => Promise<Result>,
): Promise<Result> {
  const [writing, counters] = [writeContextOf(app, actor, transaction), new Counters(transaction)];
  const result = await work(
    Object.assign(writing, {
      counters,
      freeNumbers: new FreeNumbers(transaction),
      rollUps: new MaintainedRollUps({ ...writing }, transaction),
    }),
  );
  await counters.store();
  return result;
}

export function deeper(writing: WriteContext, actor = writing.actor): WriteContext {
  if (writing.depth >= DEEPEST_WRITE) {
    throw refusal('LOOP', (m) => m.records.loop(DEEPEST_WRITE));
  }
  return { ...writing, actor, depth: writing.depth + 1 };
}

export async function currentRow(
  writing: WriteContext,
  entity: Entity,
  id: string,
): Promise<Row | undefined> {
  const key = `${entity.name} ${id}`;
  if (!writing.rows.has(key)) {
    await writing.turns.giveIfDue();
    const { rollUps, transaction, app } = writing;
    // Expressions may have loaded it, or may come to need it. One with lines may be too large to keep.
    const loading =
      rollUps && !hasLines(entity)
        ? rollUps.rows.load(entity, id)
        : loadRow(transaction, app.model, entity, id);
    writing.rows.set(key, await loading);
  }
  return writing.rows.get(key);
}

export function remember(
  writing: WriteContext,
  entity: Entity,
  id: string,
  row: Row | undefined,
): void {
  writing.rows.set(`${entity.name} ${id}`, row);
}

export function variablesOf(
  writing: WriteContext,
  { entity, before, after, input, response }: Step,
): Values {
  return {
    record: inScope(writing, entity, after),
    before: before && inScope(writing, entity, before),
    input,
    ...(response && { response }),
  };
}

/** Whether an error is the application's answer to this write, not trouble that a retry may mend. */
export function isBusinessError(error: unknown): error is Refusal {
  return error instanceof Refusal && error.code !== 'UNAVAILABLE';
}

/** Runs a part of a write that may be refused without the rest. Gives the refusal, if there is one. */
export async function tryInSavepoint(
  writing: WriteContext,
  work: () => Promise<unknown>,
): Promise<Refusal | undefined> {
  try {
    await withSavepoint(writing.transaction, work);
    return undefined;
  } catch (error) {
    if (!isBusinessError(error)) throw error;
    writing.rows.clear();
    return error;
  }
}

/** For administrators, who may see no business data: the work must have had a visitor as its audience. */
export function reasonOf({ app }: Context, refused: Refusal): string {
  return `${refused.code}: ${messageOf(refused)(messagesOf(app))}`.slice(0, 1000);
}
