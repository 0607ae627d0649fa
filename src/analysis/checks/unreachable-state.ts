import { ALWAYS } from '../logic/nodes.ts';
import { code, codes } from '../words.ts';
import type { CheckContext, Finding } from './context.ts';
import { edgesOf, possibleTargets } from './edges.ts';

export async function* unreachableState(context: CheckContext): AsyncIterable<Finding> {
  for (const entity of context.lifecycleEntities) {
    const { initial, states, transitions } = entity.lifecycle;
    const edges = await edgesOf(context, entity);
    const reached = new Set(await possibleTargets(context, initial, ALWAYS));
    for (const state of reached)
      for (const { to } of edges.filter(({ from }) => from === state))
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
