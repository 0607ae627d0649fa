import { code } from '../words.ts';
import type { Finding, Inquiry } from './inquiry.ts';
import { movesOf } from './moves.ts';

export async function* deadEnd(inquiry: Inquiry): AsyncIterable<Finding> {
  for (const entity of inquiry.processes) {
    const moves = await movesOf(inquiry, entity);
    for (const { name, final, position } of entity.lifecycle.states) {
      if (final || moves.some(({ from, to }) => from === name && to.some((next) => next !== name)))
        continue;
      yield {
        at: position,
        message: `The state ${code(name)} of ${entity.name} is not final, and has no way out.`,
        help: 'Mark it `final: true`, or let a role, a timer, an effect or a call move records on.',
      };
    }
  }
}
