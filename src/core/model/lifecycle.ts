import type { Expression } from '../expression/tree.ts';
import type { Field } from './entity.ts';
import type { Named, Position } from './model.ts';
import type { Color } from './names.ts';

export interface Lifecycle {
  /** Scope: `record`, `user`, `now`, `today`. */
  initial: Branch[];
  states: State[];
  transitions: Transition[];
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
  confirm?: string;
  /** Scope: as `to`, but `record` is the old record. */
  set: Assignment[];
  effects: Effect[];
  /** A duration. Scope: `record`. */
  after?: Expression;
  /** A time, or a date that stands for its start in the application's zone. Scope: `record`. */
  at?: Expression;
  every?: Period;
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
);
