import { suggestion } from '../suggest.ts';
import { parseLiteral } from './literals.ts';
import { Mistake } from './problem.ts';
import type { Node, Type } from './tree.ts';
import { commonType, describeType, listOf, MIXING_HELP, TEXT } from './types.ts';

const SPELLINGS: Record<string, string> = {
  date: 'A date is written `2026-01-31`.',
  datetime: 'A time is written `2026-01-31T09:00:00Z`.',
  time: 'A time of day is written `09:30`.',
  duration: 'A duration is written `3d`, `1h30m` or `45s`.',
};

export function isNullLiteral(node: Node): boolean {
  return node.kind === 'literal' && node.value === null;
}

/** Lets a literal or an untyped value take the type that its surroundings call for. */
export function adapt(node: Node, wanted: Type): Node {
  if (wanted.kind === 'null' || wanted.kind === 'dynamic') return node;
  if (node.type.kind === 'dynamic') return { kind: 'cast', type: wanted, operand: node };
  if (isNullLiteral(node)) {
    return wanted.kind === 'list'
      ? { kind: 'list', type: wanted, items: [] }
      : { ...node, type: wanted };
  }
  if (node.kind === 'list' && wanted.kind === 'list') {
    const items = node.items.map((item) => adapt(item, wanted.item));
    const kept = items.every(
      (item) => item.type.kind === (node.type.kind === 'list' && node.type.item.kind),
    );
    return {
      ...node,
      items,
      type: kept && items.length > 0 ? node.type : listOf(items[0]?.type ?? wanted.item),
    };
  }
  if (node.kind === 'conditional' && (node.type.kind === 'text' || node.type.kind === 'null')) {
    const [ifTrue, ifFalse] = [adapt(node.ifTrue, wanted), adapt(node.ifFalse, wanted)];
    const type = commonType(ifTrue.type, ifFalse.type);
    return type ? { ...node, ifTrue, ifFalse, type } : node;
  }
  if (node.kind !== 'literal' || node.type.kind !== 'text') return node;
  const text = String(node.value);
  if (wanted.kind === 'text' && wanted.options) {
    const values = wanted.options.map((option) => option.value);
    if (values.includes(text)) return { ...node, type: wanted };
    throw new Mistake(
      'unknown-option',
      `\`${text}\` is not one of the possible values.`,
      suggestion(text, values),
    );
  }
  const spelling = SPELLINGS[wanted.kind];
  if (!spelling) return node;
  const parsed = parseLiteral(wanted, text);
  if (!parsed)
    throw new Mistake('invalid-literal', `\`${text}\` is not ${describeType(wanted)}.`, spelling);
  return { ...node, ...parsed };
}

export function mismatch(left: Type, right: Type, message: string): Mistake {
  const kinds = [left.kind, right.kind];
  if (kinds.every((kind) => kind === 'number')) {
    const areFixed = [left, right].every((type) => type.kind === 'number' && type.currency);
    const help = areFixed ? 'Amounts in two currencies cannot be mixed.' : MIXING_HELP;
    return new Mistake('mixed-currencies', message, help);
  }
  let help: string | undefined;
  if (kinds.includes('date') && kinds.includes('datetime'))
    help = '`date(time)` gives the date of a time.';
  else if (kinds.includes('time') && kinds.includes('datetime'))
    help = '`datetime(date, time)` puts a time of day on a date.';
  else if (kinds.includes('record') && kinds.includes('text'))
    help = 'Name one of its fields, such as `.id`.';
  else if (kinds.includes('list')) help = 'For a list, use `in`, `exists` or `size()`.';
  else if (kinds.includes('text')) help = '`string(x)` turns a value into text.';
  return new Mistake('type-mismatch', message, help);
}

/** Brings two sides to one type. */
export function unify(first: Node, second: Node, verb: string): [Node, Node, Type] {
  const untyped = first.type.kind === 'dynamic' && second.type.kind === 'dynamic';
  const right = adapt(second, untyped ? TEXT : first.type);
  const left = adapt(first, right.type);
  const type = commonType(left.type, right.type);
  if (type) return [left, adapt(right, type), type];
  throw mismatch(
    left.type,
    right.type,
    `Cannot ${verb} ${describeType(left.type)} and ${describeType(right.type)}.`,
  );
}

function isRowOf(given: Type, wanted: Type): boolean {
  if (given.kind !== 'list' || wanted.kind !== 'list') return false;
  return (
    ['line', 'object'].includes(given.item.kind) && ['line', 'object'].includes(wanted.item.kind)
  );
}

/** Checks that a value can go where `wanted` is needed. Rows are matched by field name on writing. */
export function assign(node: Node, wanted: Type): Node {
  const adapted = adapt(node, wanted);
  if (commonType(adapted.type, wanted) || isRowOf(adapted.type, wanted)) return adapted;
  throw mismatch(
    adapted.type,
    wanted,
    `Expected ${describeType(wanted)}, but this is ${describeType(adapted.type)}.`,
  );
}
