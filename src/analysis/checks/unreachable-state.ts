import { ALWAYS } from '../logic/nodes.ts';
import { code, codes } from '../words.ts';
import type { Finding, Inquiry } from './inquiry.ts';
import { movesOf, possibleTargets } from './moves.ts';

export async function* unreachableState(inquiry: Inquiry): AsyncIterable<Finding> {
  for (const entity of inquiry.processes) {
    const { initial, states, transitions } = entity.lifecycle;
    const moves = await movesOf(inquiry, entity);
    const reached = new Set(await possibleTargets(inquiry, initial, ALWAYS));
    for (const state of reached)
      for (const { to } of moves.filter(({ from }) => from === state))
        for (const next of to) reached.add(next);
    for (const { name, position } of states.filter((state) => !reached.has(state.name))) {
      const ways = transitions.filter(({ to }) => to?.some(({ state }) => state === name));
      yield {
        at: position,
        message: `No ${entity.name} can reach the state ${code(name)}.`,
        help:
          ways.length === 0
            ? 'Add a transition that leads to it, or remove it.'
            : `No record gets there through ${codes(
                ways.map((way) => way.name),
                'or',
              )}.`,
      };
    }
  }
}
