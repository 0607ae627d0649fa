import { ALWAYS, includes, memberOf, recordOf } from '../../core/expression/build.ts';
import { literal } from '../../core/expression/literals.ts';
import type { Node, Type } from '../../core/expression/tree.ts';
import { listOf } from '../../core/expression/types.ts';
import type { Entity } from '../../core/model/entity.ts';
import { hasStates } from '../../core/model/lifecycle.ts';

// Builds the questions that the checks ask. They are ordinary expression trees, so that the solver
// and the evaluator can be given the very same question.

export * from '../../core/expression/build.ts';

export function listOfValues(type: Type, values: string[]): Node {
  return { kind: 'list', type: listOf(type), items: values.map((value) => literal(type, value)) };
}

export function inStates(entity: Entity, states: string[]): Node {
  if (!hasStates(entity)) return ALWAYS;
  const state = memberOf(recordOf(entity), entity, 'state');
  return includes(listOfValues(state.type, states), state);
}

/** The name of the field, if this is `record.field`. */
export function ownFieldIn(node: Node): string | undefined {
  const isOwn =
    node.kind === 'member' && node.target.kind === 'variable' && node.target.name === 'record';
  return isOwn ? node.name : undefined;
}
