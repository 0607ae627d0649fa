import type { OfKind } from '../kinds.ts';
import type { Node } from './tree.ts';

interface NodeDefinition<Own> {
  /** In the order in which they are written. */
  children(node: Own): Node[];
  /** A copy with each child replaced. */
  mapChildren(node: Own, change: (child: Node) => Node): Own;
  /** Whether its value depends on more than its children and the specification. See `reads.ts`. */
  isInput: boolean;
  /** Whether it goes through a whole list. A filter may not put one of these inside another. */
  isListFunction: boolean;
  /** Whether it can be refused, because its values are too large. A function says so itself. */
  canFail: boolean;
  /** Whether it tests that one child matches another, so that a literal in it may be a secret. */
  matchesValues(node: Own): boolean;
}

/** The keys under which a node holds a child or a list of children. */
type ChildKey<Own> = {
  [Key in keyof Own]-?: Own[Key] extends Node | Node[] ? Key : never;
}[keyof Own];

/** A node that works its value out from the children under these keys, and has no other trait. */
function operation<Own>(...keys: NoInfer<ChildKey<Own>>[]): NodeDefinition<Own> {
  return {
    children: (node) => keys.flatMap((key) => node[key] as Node | Node[]),
    mapChildren(node, change) {
      const changed = keys.map((key) => {
        const held = node[key] as Node | Node[];
        return [key, Array.isArray(held) ? held.map((child) => change(child)) : change(held)];
      });
      return { ...node, ...Object.fromEntries(changed) };
    },
    isInput: false,
    isListFunction: false,
    canFail: false,
    matchesValues: () => false,
  };
}

export const NODE_KINDS: { [Kind in Node['kind']]: NodeDefinition<OfKind<Node, Kind>> } = {
  literal: operation(),
  list: operation('items'),
  variable: { ...operation(), isInput: true },
  entity: { ...operation(), isInput: true },
  member: { ...operation('target'), isInput: true },
  not: operation('operand'),
  isNull: operation('operand'),
  and: operation('left', 'right'),
  or: operation('left', 'right'),
  same: { ...operation('left', 'right'), matchesValues: () => true },
  coalesce: operation('left', 'right'),
  append: operation('left', 'right'),
  compare: {
    ...operation('left', 'right'),
    matchesValues: ({ operator }) => operator === '==' || operator === '!=',
  },
  in: { ...operation('item', 'list'), matchesValues: () => true },
  conditional: operation('condition', 'ifTrue', 'ifFalse'),
  call: { ...operation('args'), matchesValues: ({ type }) => type.kind === 'boolean' },
  iterate: { ...operation('list', 'body'), isListFunction: true },
  aggregate: { ...operation('list'), isListFunction: true },
  distinct: { ...operation('list'), isListFunction: true },
  flatten: { ...operation('list'), isListFunction: true },
  closure: { ...operation('start', 'body'), isInput: true, isListFunction: true },
  join: { ...operation('list', 'separator'), isListFunction: true, canFail: true },
  cast: operation('operand'),
  // A link holds the server's address.
  link: { ...operation('record'), isInput: true },
  can: { ...operation('record'), isInput: true },
  row: {
    ...operation(),
    children: ({ members }) => members.map(({ value }) => value),
    mapChildren: (row, change) => ({
      ...row,
      members: row.members.map(({ name, value }) => ({ name, value: change(value) })),
    }),
  },
};

export const definitionOf = (node: Node): NodeDefinition<Node> => NODE_KINDS[node.kind];
