import type { FieldType } from '../fields/field-types.ts';
import type { FunctionName } from './functions.ts';
import { definitionOf } from './node-kinds.ts';

/** Any type may also hold null, except a list. */
export type Type =
  /**
   * `scale` is the least number of places shown; `currency` makes it money, as does
   * `currencyPath`, which leads to a field that holds the currency. `shownAs` names a type of field
   * that shows its numbers in a way of its own.
   */
  | { kind: 'number'; scale: number; currency?: string; currencyPath?: string; shownAs?: FieldType }
  /** `options` are the values of a choice or a state. */
  | { kind: 'text'; options?: { value: string; label: string }[] }
  | { kind: 'boolean' | 'date' | 'datetime' | 'time' | 'duration' | 'file' }
  /** The literal `null`, and the item of `[]`. */
  | { kind: 'null' }
  /** A part of `response.body`, checked when it is used. */
  | { kind: 'dynamic' }
  | { kind: 'record'; entity: string }
  | { kind: 'line'; entity: string; field: string }
  /** A fixed set of members, as `input` and `response` have. */
  | { kind: 'object'; members: { name: string; type: Type }[] }
  | { kind: 'list'; item: Type };

export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=';
export type Iteration = 'exists' | 'all' | 'filter' | 'map' | 'find' | 'sortBy';
export type Aggregate = 'size' | 'first' | 'sum' | 'min' | 'max';

/**
 * A checked expression. Arithmetic and functions are all `call`s into `FUNCTIONS`.
 * The traits of each kind are in `node-kinds.ts`.
 */
export type Node = { type: Type } & (
  | /** Numbers are decimal text, dates and times ISO text, durations milliseconds. */
  { kind: 'literal'; value: string | number | boolean | null; constant?: string }
  | { kind: 'list'; items: Node[] }
  /** With `editable`, it is a constant that people change while the application runs. */
  | { kind: 'variable'; name: string; editable?: true }
  | { kind: 'entity'; name: string }
  | { kind: 'member'; target: Node; name: string }
  | { kind: 'not' | 'isNull'; operand: Node }
  | { kind: 'and' | 'or' | 'same' | 'coalesce' | 'append'; left: Node; right: Node }
  | { kind: 'compare'; operator: Comparison; left: Node; right: Node }
  | { kind: 'in'; item: Node; list: Node }
  | { kind: 'conditional'; condition: Node; ifTrue: Node; ifFalse: Node }
  | { kind: 'call'; name: FunctionName; args: Node[] }
  | { kind: 'iterate'; operation: Iteration; list: Node; variable: string; body: Node }
  | { kind: 'aggregate'; operation: Aggregate; list: Node }
  /** The `list` of `flatten` is a `map` whose body gives lists. No other list holds lists. */
  | { kind: 'distinct' | 'flatten'; list: Node }
  /** `start`, and all that `body`, a reference field of `variable`, leads to from there. */
  | { kind: 'closure'; start: Node; variable: string; body: Node }
  | { kind: 'join'; list: Node; separator: Node }
  /** Reads a dynamic value as `type`. */
  | { kind: 'cast'; operand: Node }
  /** With `role`, it is a secret link for someone without an account. */
  | { kind: 'link'; record: Node; role?: string }
  /** Whether the viewer may try an action on `record`. */
  | { kind: 'can'; action: string; record: Node }
  /** One row of a lines value that is written out in `set`, `values` or `default`. */
  | { kind: 'row'; members: { name: string; value: Node }[] }
);

export interface Expression {
  source: string;
  root: Node;
  /** In a template: gives the currency of an amount that takes it from a field. */
  currency?: Expression;
}

export type Template = (string | Expression)[];

export const childrenOf = (node: Node): Node[] => definitionOf(node).children(node);

/** A copy in which `change` has been applied to every node, from the leaves up. */
export function rewrite(node: Node, change: (copy: Node, original: Node) => Node): Node {
  const copy = definitionOf(node).mapChildren(node, (child) => rewrite(child, change));
  return change(copy, node);
}

export function* descendants(node: Node): Generator<Node> {
  yield node;
  for (const child of childrenOf(node)) yield* descendants(child);
}

/** The checker lets no list variable hide a name in scope, so a name means one thing throughout. */
export function mentions(node: Node, variable: string): boolean {
  if (node.kind === 'variable') return node.name === variable;
  return childrenOf(node).some((child) => mentions(child, variable));
}

export const isVariable = (node: Node, name: string) =>
  node.kind === 'variable' && node.name === name;
