import type { Node } from '../../core/expression/tree.ts';
import type { Branch } from '../../core/model/lifecycle.ts';
import type { Position } from '../../core/model/model.ts';
import { ALWAYS, conditionOf } from '../logic/nodes.ts';
import { code } from '../words.ts';
import type { CheckContext, Finding, LifecycleEntity } from './context.ts';
import { beforeBranching, isTaken } from './edges.ts';

interface Branching {
  subject: string;
  at: Position | undefined;
  branches: Branch[];
  known: Node;
}

export function branchingsOf(context: CheckContext, entity: LifecycleEntity): Branching[] {
  const { initial, states, transitions } = entity.lifecycle;
  return [
    {
      subject: `\`initial\` of ${entity.name}`,
      at: states.find(({ name }) => name === initial[0]?.state)?.position,
      branches: initial,
      known: ALWAYS,
    },
    ...transitions.map((transition) => ({
      subject: `the transition ${code(transition.name)} of ${entity.name}`,
      at: transition.position,
      branches: transition.to ?? [],
      known: beforeBranching(context, entity, transition),
    })),
  ];
}

export async function* hiddenBranch(context: CheckContext): AsyncIterable<Finding> {
  for (const entity of context.lifecycleEntities) {
    for (const { subject, at, branches, known } of branchingsOf(context, entity)) {
      for (const [index, { when, state }] of branches.entries()) {
        if (index === 0 || !(await context.isNever(isTaken(branches, index), known))) continue;
        // A branch whose own condition never holds is not hidden by the order of the branches.
        if (await context.isNever(when ? conditionOf(when) : known, known)) continue;
        yield {
          at,
          message: `In ${subject}, the branch to ${code(state)} is hidden by an earlier one.`,
          help: 'The first branch that matches wins, so put the narrower condition first.',
        };
      }
    }
  }
}
