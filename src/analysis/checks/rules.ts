import { fieldsNamedIn, inputsOf } from '../../core/expression/reads.ts';
import type { Node } from '../../core/expression/tree.ts';
import type { Entity, Rule } from '../../core/model/entity.ts';
import { anyOf, conditionOf, negation } from '../logic/nodes.ts';
import type { CheckContext } from './context.ts';

export const isKept = ({ when, check }: Rule) =>
  anyOf([negation(conditionOf(when)), conditionOf(check)]);

export const enforcedRules = (entity: Entity) => entity.rules.filter(({ check }) => check);

/** Whether a rule holds of every stored record: it reads nothing that can change without its being checked. */
export function isInvariant({ schema }: CheckContext, rule: Rule): boolean {
  if (rule.on) return false;
  const condition = isKept(rule);
  const isOutside = (node: Node) =>
    node.kind === 'entity' ||
    (node.kind === 'variable' &&
      (node.editable || ['before', 'user', 'now', 'today'].includes(node.name)));
  return (
    !inputsOf(condition).some(isOutside) &&
    fieldsNamedIn(schema.entities, condition).every(
      ({ field, owner, isOwn }) => !field.virtual && (isOwn || owner.kind === 'line'),
    )
  );
}
