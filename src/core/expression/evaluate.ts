import { LINK_PAGE, placeholderAround } from '../access/links.ts';
import { budgeted, spend } from '../budget.ts';
import { refusal } from '../errors.ts';
import type { OfKind } from '../kinds.ts';
import { memoize } from '../memo.ts';
import type { Calendar } from '../model/model.ts';
import { Decimal } from '../values/decimal.ts';
import { asList, identity, isValues, own, type Value, type Values } from '../values/value.ts';
import { compare } from './compare.ts';
import { callFunction } from './functions.ts';
import { aggregate, closure, distinct, itemsOf, iterate, join } from './list-functions.ts';
import { parseLiteral } from './literals.ts';
import type { Node, Type } from './tree.ts';
import { describeType, itemType } from './types.ts';

/** What an expression can reach beyond its variables. */
export interface World {
  calendar: Calendar;
  /** Where the application is served, for `link`. */
  origin: string;
  /** Marks the secret links of one write. See `core/access/links.ts`. */
  linkStamp?: string;
  /** The present values of the editable constants. */
  constants?: Values;
  /** A variable that every expression has, such as `user`. */
  global?(name: string): Value | undefined;
  /** A field that the value at hand does not hold. Where it gives none, the expression has no value. */
  field?(entity: string, record: Value, name: string): Value | undefined;
  records?(entity: string): Value[];
  /** May give the result of a list function, whose list is then not walked. */
  listFunction?(node: Node, variables: Values): Value | undefined;
}

/** Ends a loop that meets something out of reach. It is no `Error`, as a stack would cost more than the evaluation. */
const OUT_OF_REACH = Symbol('out of reach');

function outOfReach(): never {
  throw OUT_OF_REACH;
}

/** The value of an expression, or undefined if it needs a variable or data that is not at hand. */
export function evaluate(node: Node, variables: Values, world: World): Value | undefined {
  try {
    return budgeted(() => evaluatorOf(node)(variables, world));
  } catch (error) {
    if (error === OUT_OF_REACH) return undefined;
    throw error;
  }
}

const NO_WORLD: World = {
  calendar: new Proxy({} as Calendar, { get: outOfReach }),
  origin: '',
};

export function evaluateConstant(node: Node): Value | undefined {
  return evaluate(node, {}, NO_WORLD);
}

export function recordPath(entity: string, id: string): string {
  return `/_/records/${entity}/${id}`;
}

/** Gives the value of one node, or undefined if something that it needs is out of reach. */
type Evaluator = (variables: Values, world: World) => Value | undefined;

/**
 * A node is turned into a function once, so that evaluating it again need not look at the tree.
 * Each node costs one step.
 */
const evaluatorOf: (node: Node) => Evaluator = memoize((node: Node) => {
  const evaluator = prepare(node);
  return (variables: Values, world: World) => {
    spend(1);
    return evaluator(variables, world);
  };
});

function prepare(node: Node): Evaluator {
  const { type } = node;
  switch (node.kind) {
    case 'literal': {
      const { value } = node;
      const isNumber = type.kind === 'number' && value !== null;
      const constant = isNumber ? Decimal.from(String(value)) : value;
      return () => constant;
    }
    case 'list':
      return withAll(node.items, (items) => items);
    case 'row':
      return withAll(
        node.members.map(({ value }) => value),
        (values) =>
          Object.fromEntries(node.members.map(({ name }, at) => [name, values[at] ?? null])),
      );
    case 'variable':
      return variable(node.name);
    case 'entity':
      return (_, world) => world.records?.(node.name);
    case 'member':
      return member(node);
    case 'not':
      return unary(node.operand, (operand) => operand !== true);
    case 'isNull':
      return unary(node.operand, (operand) => operand === null);
    case 'and':
    case 'or': {
      const [left, right] = [evaluatorOf(node.left), evaluatorOf(node.right)];
      const decisive = node.kind === 'or';
      return (variables, world) => {
        const first = truthOf(left(variables, world));
        return first === undefined || first === decisive ? first : truthOf(right(variables, world));
      };
    }
    case 'coalesce': {
      const [left, right] = [evaluatorOf(node.left), evaluatorOf(node.right)];
      return (variables, world) => {
        const first = left(variables, world);
        return first === null ? right(variables, world) : first;
      };
    }
    case 'same':
      return binary(node.left, node.right, (a, b) => a === b || compare('==', a, b));
    case 'append':
      return binary(node.left, node.right, (a, b) => [...itemsOf(a), ...itemsOf(b)]);
    case 'compare': {
      const { operator } = node;
      return binary(node.left, node.right, (a, b) => compare(operator, a, b));
    }
    case 'in':
      return binary(node.item, node.list, (item, list) =>
        itemsOf(list).some((candidate) => compare('==', item, candidate)),
      );
    case 'conditional': {
      const condition = evaluatorOf(node.condition);
      const [ifTrue, ifFalse] = [evaluatorOf(node.ifTrue), evaluatorOf(node.ifFalse)];
      return (variables, world) => {
        const holds = truthOf(condition(variables, world));
        return holds === undefined ? holds : (holds ? ifTrue : ifFalse)(variables, world);
      };
    }
    case 'call': {
      const { name } = node;
      return withAll(node.args, (args, world) => callFunction(name, args, world.calendar));
    }
    case 'iterate': {
      const [{ operation }, body] = [node, bodyOf(node)];
      return listFunction(node, (items, variables, world) =>
        iterate(operation, items, body(variables, world)),
      );
    }
    case 'aggregate': {
      const { operation } = node;
      return listFunction(node, (items) => aggregate(operation, items, type));
    }
    case 'distinct':
      return unary(node.list, (list) => distinct(itemsOf(list)));
    case 'flatten':
      return unary(node.list, (lists) => asList(lists).flatMap(itemsOf));
    case 'closure': {
      const [start, body] = [evaluatorOf(node.start), bodyOf(node)];
      return (variables, world) => {
        const [first, next] = [start(variables, world), body(variables, world)];
        if (first === undefined) return first;
        const branches = node.body.type.kind === 'list';
        return closure(first, branches, (record) => itemsOf(next(record)));
      };
    }
    case 'join':
      return binary(node.list, node.separator, (list, separator) => {
        const texts = itemsOf(list).filter((text) => text !== null) as string[];
        return join(texts, (separator as string | null) ?? '');
      });
    case 'cast':
      return unary(node.operand, (operand) => cast(operand, type));
    case 'link':
      return withAll([node.record], ([record = null], world) => {
        const id = identity(record);
        if (id === null || node.record.type.kind !== 'record') return null;
        return addressAround(node, world).join(id as string);
      });
    case 'can':
      return () => undefined;
  }
}

const truthOf = (value: Value | undefined) => (value === undefined ? value : value === true);

function unary(child: Node, apply: (operand: Value) => Value): Evaluator {
  const evaluator = evaluatorOf(child);
  return (variables, world) => {
    const operand = evaluator(variables, world);
    return operand === undefined ? operand : apply(operand);
  };
}

function binary(left: Node, right: Node, apply: (left: Value, right: Value) => Value): Evaluator {
  const [ofLeft, ofRight] = [evaluatorOf(left), evaluatorOf(right)];
  return (variables, world) => {
    const first = ofLeft(variables, world);
    if (first === undefined) return first;
    const second = ofRight(variables, world);
    return second === undefined ? second : apply(first, second);
  };
}

function withAll(children: Node[], apply: (values: Value[], world: World) => Value): Evaluator {
  const evaluators = children.map(evaluatorOf);
  return (variables, world) => {
    const values: Value[] = [];
    for (const evaluator of evaluators) {
      const value = evaluator(variables, world);
      if (value === undefined) return value;
      values.push(value);
    }
    return apply(values, world);
  };
}

function variable(name: string): Evaluator {
  return (variables, world) => {
    if (Object.hasOwn(variables, name)) return variables[name] ?? null;
    const global = world.global?.(name);
    if (global !== undefined) return global;
    return (world.constants && own(world.constants, name)) ?? undefined;
  };
}

function member({ target, name, type }: OfKind<Node, 'member'>): Evaluator {
  const [holder, owner] = [evaluatorOf(target), target.type];
  return (variables, world) => {
    const value = holder(variables, world);
    const held = isValues(value) ? own(value, name) : undefined;
    if (held !== undefined) return held;
    if (value === undefined || (value !== null && owner.kind === 'line')) return undefined;
    if (value === null || owner.kind !== 'record') return type.kind === 'list' ? [] : null;
    return name === 'id' ? value : world.field?.(owner.entity, value, name);
  };
}

/** The body of a loop, as a function of its item. */
function bodyOf({ variable: name, body }: OfKind<Node, 'iterate' | 'closure'>) {
  const evaluator = evaluatorOf(body);
  return (variables: Values, world: World) => {
    const inner = Object.assign({}, variables);
    return (item: Value) => {
      inner[name] = item;
      const value = evaluator(inner, world);
      return value === undefined ? outOfReach() : value;
    };
  };
}

function listFunction(
  node: OfKind<Node, 'iterate' | 'aggregate'>,
  apply: (items: Value[], variables: Values, world: World) => Value,
): Evaluator {
  const list = evaluatorOf(node.list);
  return (variables, world) => {
    const given = world.listFunction?.(node, variables);
    if (given !== undefined) return given;
    const items = list(variables, world);
    return items === undefined ? items : apply(asList(items), variables, world);
  };
}

/** The text of a link before and after the id of its record. */
export function addressAround(
  { record, role }: OfKind<Node, 'link'>,
  world: World,
): [string, string] {
  const entity = record.type.kind === 'record' ? record.type.entity : '';
  if (!role) return [world.origin + recordPath(entity, ''), ''];
  const [start, end] = placeholderAround(world.linkStamp, role);
  return [`${world.origin}${LINK_PAGE}#${start}`, end];
}

function cast(value: Value, type: Type): Value {
  if (value === null) return type.kind === 'list' ? [] : null;
  if (type.kind === 'list' && Array.isArray(value))
    return value.map((item) => cast(item, itemType(type)));
  const isScalar = !Array.isArray(value) && !isValues(value);
  const readAs: Type = type.kind === 'record' ? { kind: 'text' } : type;
  const read = isScalar ? parseLiteral(readAs, String(value)) : undefined;
  if (!read) throw refusal('WRONG_TYPE', (m) => m.records.replyOfWrongType(describeType(type)));
  return prepare(read)({}, NO_WORLD) as Value;
}
