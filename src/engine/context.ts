import { type Actor, expandRoles } from '../core/access/actor.ts';
import type { Budget } from '../core/budget.ts';
import { refusal } from '../core/errors.ts';
import type { Node } from '../core/expression/tree.ts';
import { type Messages, messagesFor } from '../core/messages/catalogue.ts';
import type { Entity, Rule } from '../core/model/entity.ts';
import type { Transition } from '../core/model/lifecycle.ts';
import { findNamed, type Grant, type Model } from '../core/model/model.ts';
import { dateOfInstant, timeText } from '../core/values/time.ts';
import type { Row, Value, Values } from '../core/values/value.ts';
import type { Database, Reader } from '../store/database.ts';
import type { Attempt, Question } from './calls/delivery.ts';
import type { Told } from './calls/notify.ts';
import type { StoredRows } from './roll-ups/stored-rows.ts';
import type { Step, WriteContext } from './write/write-context.ts';

/** A running application: a checked specification, and the database that holds its data. */
export interface App {
  readonly model: Model;
  readonly revision: string;
  readonly database: Database;
  /** Milliseconds since 1970. */
  readonly clock: () => number;
  readonly newId: () => string;
  readonly sendsMail: boolean;
  /** Is told of each rule that a write checks, each grant that holds and each transition that runs. */
  readonly observe?: (used: Rule | Grant | Transition, outcome: boolean) => void;
  /** Is shown each step that has passed its rules, within the transaction, which may yet be undone. */
  readonly afterStep?: (writing: WriteContext, step: Step) => Promise<void>;
  /** Is told what a notification said to whom, within the transaction, which may yet be undone. */
  readonly afterNotifying?: (delivery: string, told: Told[]) => void;
  /** Makes the call that a transition asks for. Whoever opens the application for requests sets it. */
  ask?(question: Question): Promise<Attempt>;
  /** Where people reach the application; a server learns it when it starts to listen. */
  origin: string;
  /** The values of the editable constants, as this process last read them. */
  constants: Values;
  /** Faults carry their reasons, which show what access hides. Only the server of `dev` sets it. */
  explains?: boolean;
}

/** One record's row being inserted, updated or deleted. */
export interface RowChange {
  entity: Entity;
  id: string;
  before?: Row;
  after?: Row;
  /** What differs, in the keys of `Read`. */
  keys(): Set<string>;
}

/** The records, sums and counts that a transaction keeps up to date. See `roll-ups/roll-ups.ts`. */
export interface RollUps {
  readonly rows: StoredRows;
  /** Whether they hold for this context, and are likely to give an expression sooner than one query. */
  helpsWith(context: Context, root: Node, variables: Values, asActor: boolean): boolean;
  /** The result, over all data, of the search that ends with this node. */
  search(last: Node, variables: Values, budget: Budget): Promise<Value>;
  /** Makes a change by calling `store`. */
  change(change: RowChange, store: () => Promise<void>): Promise<void>;
}

/** One actor's request, at one moment. */
export interface Context {
  readonly app: App;
  readonly actor: Actor;
  /** The database, or the transaction of a write. */
  readonly reader: Reader;
  readonly now: string;
  readonly today: string;
  /** The values of the editable constants, which stay the same throughout. */
  readonly constants: Values;
  /** What all expressions of a write may spend together. Without it, each has a budget of its own. */
  readonly budget?: Budget;
  /** Present in a write. */
  readonly rollUps?: RollUps;
  /** Marks the secret links that one write makes. See `core/access/links.ts`. */
  readonly linkStamp?: string;
  /** The zone in which titles show times, if it is not the application's. No write has one. */
  readonly viewerZone?: string;
}

export function contextOf(app: App, actor: Actor, reader: Reader = app.database): Context {
  const instant = app.clock();
  const today = dateOfInstant(instant, app.model.purpose.timezone) as string;
  return { app, actor, reader, now: timeText(instant), today, constants: app.constants };
}

export function entityNamed({ model }: App, name: string): Entity {
  const entity = findNamed(model.entities, name);
  if (!entity) throw refusal('NOT_FOUND', (m) => m.records.noEntity(name.slice(0, 100)));
  return entity;
}

export function notFound(entity: Entity) {
  return refusal('NOT_FOUND', (m) => m.records.notFound(entity.label));
}

/** A row as expressions see it. */
export function inScope(context: Context, entity: Entity, row: Row): Row {
  return entity.name === 'User'
    ? { ...row, roles: expandRoles(context.app.model, row.roles as string[]) }
    : row;
}

/** The product's own words, in the application's language. */
export const messagesOf = (app: App): Messages => messagesFor(app.model.purpose.locale);
