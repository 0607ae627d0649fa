import { code } from '../words.ts';
import type { CheckContext, Finding } from './context.ts';
import { edgesOf } from './edges.ts';

export async function* deadEnd(context: CheckContext): AsyncIterable<Finding> {
  for (const entity of context.lifecycleEntities) {
    const edges = await edgesOf(context, entity);
    for (const { name, final, position } of entity.lifecycle.states) {
      if (final || edges.some(({ from, to }) => from === name && to.some((next) => next !== name)))
        continue;
      yield {
        at: position,
        message: `The state ${code(name)} of ${entity.name} is not final, and has no way out.`,
        help: 'Mark it `final: true`, or let a role, a timer, an effect or a call move records on.',
      };
    }
  }
}
