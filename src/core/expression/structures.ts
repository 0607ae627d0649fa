import { adapt, assign, isNullLiteral, mismatch, unify } from './coerce.ts';
import { beyond, withoutCurrency } from './currency-paths.ts';
import { Mistake } from './problem.ts';
import {
  type Aggregate,
  type Comparison,
  type Iteration,
  isVariable,
  type Node,
  type Type,
} from './tree.ts';
import {
  BOOLEAN,
  commonType,
  describeType,
  INTEGER,
  itemType,
  listOf,
  NULL,
  TEXT,
} from './types.ts';

// Typing of everything that is not a function on scalars: comparisons, choices and lists.

const ORDERED = ['number', 'text', 'date', 'datetime', 'time', 'duration'];
const MERGEABLE = [...ORDERED, 'boolean', 'record', 'file', 'null'];
const EQUATABLE = [...ORDERED, 'boolean', 'record', 'line', 'file', 'null'];

function demand(type: Type, kinds: string[], verb: string, help?: string): void {
  if (!kinds.includes(type.kind))
    throw new Mistake('type-mismatch', `Cannot ${verb} ${describeType(type)}.`, help);
}

const NEVER_NULL = 'A list is never null; use `size()`, `in` or `exists`.';

export function comparison(operator: Comparison, first: Node, second: Node): Node {
  const isEquality = operator === '==' || operator === '!=';
  if (isEquality && (isNullLiteral(first) || isNullLiteral(second))) {
    const operand = isNullLiteral(first) ? second : first;
    demand(operand.type, [...EQUATABLE, 'dynamic'], 'test for null in', NEVER_NULL);
    const isNull: Node = { kind: 'isNull', type: BOOLEAN, operand };
    return operator === '==' ? isNull : { kind: 'not', type: BOOLEAN, operand: isNull };
  }
  const [left, right, type] = unifyCompared(first, second);
  if (isEquality) demand(type, EQUATABLE, 'compare', NEVER_NULL);
  else demand(type, ORDERED, 'order');
  return { kind: 'compare', type: BOOLEAN, operator, left, right };
}

/** An amount may be compared with what it was `before`. Only calculating with both could book a wrong one. */
function unifyCompared(first: Node, second: Node) {
  const asOfNow = (node: Node): Node =>
    node.type.kind === 'number' && /^before\.\w+$/.test(node.type.currencyPath ?? '')
      ? {
          ...node,
          type: { ...node.type, currencyPath: node.type.currencyPath?.replace('before', 'record') },
        }
      : node;
  return unify(asOfNow(first), asOfNow(second), 'compare');
}

export function pair(kind: 'same' | 'coalesce', first: Node, second: Node): Node {
  const [left, right, type] =
    kind === 'same' ? unifyCompared(first, second) : unify(first, second, 'choose between');
  demand(type, EQUATABLE, `use \`${kind}\` on`, NEVER_NULL);
  return { kind, type: kind === 'same' ? BOOLEAN : type, left, right };
}

/** SQL can only merge lists whose items are single values. */
function demandMergeable(type: Type): void {
  if (type.kind === 'list') demand(type.item, MERGEABLE, 'merge lists of');
}

export function conditional(condition: Node, first: Node, second: Node): Node {
  const [ifTrue, ifFalse, type] = unifyBranches(first, second);
  demandMergeable(type);
  return { kind: 'conditional', type, condition, ifTrue, ifFalse };
}

/** A branch may be text that the other branch's choice does not offer. */
function unifyBranches(first: Node, second: Node): [Node, Node, Type] {
  const isText = first.type.kind === 'text' && second.type.kind === 'text';
  if (isText) return [first, second, commonType(first.type, second.type) ?? TEXT];
  return unify(first, second, 'choose between');
}

export function append(first: Node, second: Node): Node {
  const [left, right, type] = unify(first, second, 'add');
  demandMergeable(type);
  return { kind: 'append', type, left, right };
}

export function listLiteral(given: Node[]): Node {
  let type = NULL;
  for (const item of given) {
    const next = item.type.kind === 'dynamic' ? TEXT : item.type;
    demand(next, EQUATABLE, 'put in a list');
    const common = commonType(type, next);
    if (!common) {
      const message = `A list cannot mix ${describeType(type)} and ${describeType(next)}.`;
      throw type.kind === 'number' && next.kind === 'number'
        ? mismatch(type, next, message)
        : new Mistake('type-mismatch', message);
    }
    type = common;
  }
  return { kind: 'list', type: listOf(type), items: given.map((item) => adapt(item, type)) };
}

export function itemsOf(list: Node, operation: string): Type {
  if (list.type.kind === 'list') return list.type.item;
  throw new Mistake(
    'type-mismatch',
    `\`${operation}\` needs a list, but this is ${describeType(list.type)}.`,
  );
}

export function membership(given: Node, within: Node): Node {
  const item = adapt(given, itemsOf(within, 'in'));
  const list = adapt(within, listOf(item.type));
  const [, , type] = unify(
    item,
    { kind: 'variable', name: '', type: itemType(list.type) },
    'compare',
  );
  demand(type, EQUATABLE, 'compare');
  return { kind: 'in', type: BOOLEAN, item, list };
}

export function iteration(operation: Iteration, list: Node, variable: string, given: Node): Node {
  if (operation === 'map') {
    const body = given.type.kind === 'dynamic' ? adapt(given, TEXT) : given;
    demand(
      body.type,
      [...EQUATABLE, 'object'],
      'map to',
      'Follow this with `.flatten()`, or reduce the inner list, for example with `sum()`.',
    );
    const type = listOf(beyond(variable, body.type));
    return { kind: 'iterate', type, operation, list, variable, body };
  }
  if (operation === 'sortBy') demand(given.type, [...ORDERED, 'boolean'], 'sort by');
  const body = operation === 'sortBy' ? given : assign(given, BOOLEAN);
  const types = {
    exists: BOOLEAN,
    all: BOOLEAN,
    filter: list.type,
    sortBy: list.type,
    find: itemType(list.type),
  };
  return { kind: 'iterate', type: types[operation], operation, list, variable, body };
}

/** `list.map(variable, body).flatten()` */
export function flattening(list: Node, variable: string, body: Node): Node {
  itemsOf(body, 'flatten');
  const lists: Node = {
    kind: 'iterate',
    type: listOf(body.type),
    operation: 'map',
    list,
    variable,
    body,
  };
  return { kind: 'flatten', type: beyond(variable, body.type), list: lists };
}

export function distinct(list: Node): Node {
  const help = 'Pick a field first, as in `.map(l, l.rate)`.';
  demand(itemsOf(list, 'distinct'), MERGEABLE, 'use `distinct` on', help);
  return { kind: 'distinct', type: list.type, list };
}

export function closure(start: Node, variable: string, body: Node): Node {
  const isField = body.kind === 'member' && isVariable(body.target, variable);
  if (isField && commonType(itemType(body.type), start.type))
    return { kind: 'closure', type: listOf(start.type), start, variable, body };
  throw new Mistake(
    'type-mismatch',
    `\`closure\` follows one field that leads from ${describeType(start.type)} to others of its kind.`,
    `Name a ref, refs or related field, as in \`${variable}.parent\`.`,
  );
}

export function startOfClosure({ type }: Node): Type {
  const help = 'For a list, write `list.map(x, x.closure(g, g.parent)).flatten()`.';
  demand(type, ['record'], 'start `closure` from', type.kind === 'list' ? help : undefined);
  return type;
}

export function aggregation(operation: Aggregate, list: Node): Node {
  const item = itemsOf(list, operation);
  const help = 'Pick a field first, as in `.map(l, l.amount)`.';
  if (operation === 'sum') demand(item, ['number', 'duration'], 'add up', help);
  if (operation === 'min' || operation === 'max') demand(item, ORDERED, 'order', help);
  if (operation !== 'size' && operation !== 'first' && !commonType(item, item))
    throw mismatch(
      item,
      item,
      `Cannot take the \`${operation}\` of amounts that may be in several currencies.`,
    );
  return { kind: 'aggregate', type: operation === 'size' ? INTEGER : item, operation, list };
}

/** `amount(x)` changes only the type: the value is the same number. */
export function plainAmount(given: Node): Node {
  const node = assign(given, INTEGER);
  return { ...node, type: withoutCurrency(node.type) };
}

export function joining(list: Node, separator: Node): Node {
  demand(
    itemsOf(list, 'join'),
    ['text'],
    'join',
    'Make text of each item first: `.map(x, string(x))`.',
  );
  return { kind: 'join', type: TEXT, list, separator: assign(separator, TEXT) };
}
