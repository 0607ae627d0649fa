import type { Node } from '../../core/expression/tree.ts';
import type { Branch } from '../../core/model/lifecycle.ts';
import type { Position } from '../../core/model/model.ts';
import { ALWAYS, conditionOf } from '../logic/nodes.ts';
import { code } from '../words.ts';
import type { Finding, Inquiry, Process } from './inquiry.ts';
import { beforeBranching, isTaken } from './moves.ts';

interface Fork {
  subject: string;
  at: Position | undefined;
  branches: Branch[];
  known: Node;
}

export function forksOf(inquiry: Inquiry, entity: Process): Fork[] {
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
      known: beforeBranching(inquiry, entity, transition),
    })),
  ];
}

export async function* hiddenBranch(inquiry: Inquiry): AsyncIterable<Finding> {
  for (const entity of inquiry.processes) {
    for (const { subject, at, branches, known } of forksOf(inquiry, entity)) {
      for (const [index, { when, state }] of branches.entries()) {
        if (index === 0 || !(await inquiry.isNever(isTaken(branches, index), known))) continue;
        // Then it is not the order that is at fault.
        if (await inquiry.isNever(when ? conditionOf(when) : known, known)) continue;
        yield {
          at,
          message: `In ${subject}, the branch to ${code(state)} is hidden by an earlier one.`,
          help: 'The first branch that matches wins, so put the narrower condition first.',
        };
      }
    }
  }
}
