import type { Entity } from '../model/entity.ts';
import { getNamed } from '../model/model.ts';
import { literal } from './literals.ts';
import type { Expression, Node, Type } from './tree.ts';
import { BOOLEAN, recordType, typeOfField } from './types.ts';

// Builds expression trees that no author wrote. The caller sees to it that the types fit.

export const ALWAYS = literal(BOOLEAN, true);
export const NEVER = literal(BOOLEAN, false);

export const variable = (name: string, type: Type): Node => ({ kind: 'variable', type, name });
export const recordOf = (entity: Entity) => variable('record', recordType(entity.name));
export const USER = variable('user', recordType('User'));

/** A condition that is left out always holds. */
export const conditionOf = (condition: Expression | undefined) => condition?.root ?? ALWAYS;

export function memberOf(target: Node, entity: Entity, name: string): Node {
  const type = typeOfField(getNamed(entity.fields, name), entity.name);
  return { kind: 'member', type, target, name };
}

export function negation(operand: Node): Node {
  if (operand === ALWAYS || operand === NEVER) return operand === ALWAYS ? NEVER : ALWAYS;
  return { kind: 'not', type: BOOLEAN, operand };
}

/** Balanced, so that a long list does not make a deep tree. */
function connect(kind: 'and' | 'or', neutral: Node, nodes: Node[]): Node {
  if (nodes.includes(negation(neutral))) return negation(neutral);
  const parts = nodes.filter((node) => node !== neutral);
  if (parts.length < 2) return parts[0] ?? neutral;
  const half = Math.floor(parts.length / 2);
  const left = connect(kind, neutral, parts.slice(0, half));
  return { kind, type: BOOLEAN, left, right: connect(kind, neutral, parts.slice(half)) };
}

export const allOf = (nodes: Node[]) => connect('and', ALWAYS, nodes);
export const anyOf = (nodes: Node[]) => connect('or', NEVER, nodes);

export const isNull = (operand: Node): Node => ({ kind: 'isNull', type: BOOLEAN, operand });

export function equals(left: Node, right: Node): Node {
  return { kind: 'compare', type: BOOLEAN, operator: '==', left, right };
}

export function includes(list: Node, item: Node): Node {
  return { kind: 'in', type: BOOLEAN, item, list };
}
