import type { Expression, Node, Type } from './tree.ts';

type LiteralValue = Extract<Node, { kind: 'literal' }>['value'];

export function literal(type: Type, value: LiteralValue): Node {
  return { kind: 'literal', type, value };
}

export function constantExpression(type: Type, value: LiteralValue): Expression {
  const source = type.kind === 'number' ? String(value) : JSON.stringify(value);
  return { source, root: literal(type, value) };
}
