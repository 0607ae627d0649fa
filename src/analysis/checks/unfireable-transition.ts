import { assignableRoles, permissionsFor } from '../audience.ts';
import { conditionOf, inStates } from '../logic/nodes.ts';
import { code, theNamed } from '../words.ts';
import type { Finding, Inquiry } from './inquiry.ts';
import { handlersOf, isBySystem, movesOf, runsCode } from './moves.ts';

export async function* unfireableTransition(inquiry: Inquiry): AsyncIterable<Finding> {
  const everyone = permissionsFor(inquiry.model, assignableRoles(inquiry.model));
  for (const entity of inquiry.processes) {
    const moves = await movesOf(inquiry, entity);
    for (const transition of entity.lifecycle.transitions) {
      const { name, from, when, position } = transition;
      if (moves.some((move) => move.transition === transition)) continue;
      // That is reported as a condition that is never true.
      if (await inquiry.isNever(conditionOf(when), inStates(entity, from))) continue;
      let help = `Add ${code(name)} to the \`can\` of a grant, or give it \`after\`, \`at\` or \`auto\`.`;
      if (everyone.has(entity.name, name))
        help = `It is granted, but on no readable record in ${theNamed('state', from)} for which it is available.`;
      else if (isBySystem(transition) || runsCode(inquiry.model))
        help = 'For the system `user` is null, so its `when` does not hold.';
      else if (handlersOf(inquiry.model).some((handler) => handler.transition === transition))
        help = 'A reply runs it as the system, in the state that the event of its call leads to.';
      const message = `No role, timer, effect or call can fire the transition ${code(name)} of ${entity.name}.`;
      yield { at: position, message, help };
    }
  }
}
