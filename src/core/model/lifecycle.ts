import type { Expression, Template } from '../expression/tree.ts';
import { memoize } from '../memo.ts';
import type { Entity, Field } from './entity.ts';
import type { Named, Position } from './model.ts';
import type { Color } from './names.ts';

export const WRITE_EVENTS = ['create', 'update', 'delete'] as const;

export type WriteEvent = (typeof WRITE_EVENTS)[number];

/** A lifecycle may have no states. `initial`, `states` and every `from` are then empty. */
export interface Lifecycle {
  /** Scope: `record`, `user`, `now`, `today`. */
  initial: Branch[];
  states: State[];
  transitions: Transition[];
  /** The effects of plain writes. Scope: `record`, `before`, `user`, `now`, `today`. */
  on?: Partial<Record<WriteEvent, Effect[]>>;
}

/** The first match wins, and the last has no `when`. */
export interface Branch {
  when?: Expression;
  state: string;
}

export interface State extends Named {
  final: boolean;
  color?: Color;
  was: string[];
  editable: boolean | string[];
}

export interface Assignment {
  field: string;
  value: Expression;
}

export interface Transition extends Named {
  from: string[];
  /** Scope: `record`, `before`, `user`, `input`, `now`, `today`. */
  to?: Branch[];
  /** Scope: `record`, `user`, `now`, `today`. */
  when?: Expression;
  input: Field[];
  /** What it asks first. Scope: as `when`. */
  question?: Template;
  /** The question for no record in particular, with `…` in place of each value. */
  confirm?: string;
  /** Whether it lists a record under "Waiting for me". If absent, the lifecycle's shape decides. */
  waits?: boolean;
  /** The call that it makes first. `to`, `set`, `effects` and `open` then also see `response`. */
  ask?: string;
  /** An address that the browser goes to afterwards. Scope: as `to`. */
  open?: Expression;
  /** Scope: as `to`, but `record` is the old record. */
  set: Assignment[];
  effects: Effect[];
  /** A duration. Scope: `record`. */
  after?: Expression;
  /** A time, or a date that stands for its start in the application's zone. Scope: `record`. */
  at?: Expression;
  every?: Period;
  /** Whether `after` or `at` remembers what it has fired for when a stay ends. */
  once?: boolean;
  auto: boolean;
}

export type Period = { milliseconds: number } | { months: number };

/** Scope: as `to`; with `each`, also `item` in `when`, `target` and `values`. */
export type Effect = {
  when?: Expression;
  each?: Expression;
  /** The fields of `create` and `update`, or the input of `do`. */
  values: Assignment[];
  /** The entity that is created, or that `target` holds. */
  entity: string;
  position?: Position;
} & (
  | { kind: 'create' }
  | { kind: 'update'; target: Expression }
  | { kind: 'do'; target: Expression; transition: string }
  | { kind: 'delete'; target: Expression }
  | { kind: 'revoke'; target: Expression }
  /** Without `part`, it erases the whole record. */
  | { kind: 'erase'; target: Expression; part?: ErasedPart }
);

export interface ErasedPart {
  fields: string[];
  comments: boolean;
}

/** What history calls an erasure. No transition can have this name. */
export const ERASURE = '_erase';

export function hasStates({ lifecycle }: Entity): boolean {
  return lifecycle !== undefined && lifecycle.states.length > 0;
}

/** Whether a record in this state may take the transition. Without states, every record may. */
export function startsFrom({ from }: Pick<Transition, 'from'>, state: unknown): boolean {
  return from.length === 0 || from.includes(state as string);
}

/** The effects of `on`, for every event. */
export function effectsOnWrites(lifecycle: Lifecycle | undefined): Effect[] {
  return Object.values(lifecycle?.on ?? {}).flat();
}

/** The effects of the transitions and of `on`. */
export function allEffects(lifecycle: Lifecycle | undefined): Effect[] {
  const ofTransitions = lifecycle?.transitions.flatMap(({ effects }) => effects) ?? [];
  return [...ofTransitions, ...effectsOnWrites(lifecycle)];
}

export const automaticOf = memoize(
  ({ lifecycle }: Entity) => lifecycle?.transitions.filter(({ auto }) => auto) ?? [],
);
