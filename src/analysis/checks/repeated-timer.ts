import { fieldsReadBy } from '../../core/expression/reads.ts';
import type { Transition } from '../../core/model/lifecycle.ts';
import { code } from '../words.ts';
import type { CheckContext, Finding } from './context.ts';
import { type Edge, edgesOf } from './edges.ts';

// A timer fires once in each stay. One that is set for a fixed time and leaves the record where it
// is therefore fires again, at once, if the record begins another stay in one of its states.

/** The step by which a record on which the timer has fired begins another stay that has it. */
function stepThatRepeats(timer: Transition, edges: Edge[], reads: string[]): Edge | undefined {
  const leavesTimerAlone = ({ set }: Transition) => !set.some(({ field }) => reads.includes(field));
  if (!leavesTimerAlone(timer)) return undefined;
  const timed = edges.filter((edge) => edge.transition === timer).map(({ from }) => from);
  const moves = edges.filter(({ transition }) => transition.to && leavesTimerAlone(transition));
  const reached = new Set(timed);
  for (const state of reached) {
    for (const edge of moves.filter(({ from }) => from === state)) {
      if (edge.to.some((next) => timed.includes(next))) return edge;
      for (const next of edge.to) reached.add(next);
    }
  }
  return undefined;
}

export async function* repeatedTimer(context: CheckContext): AsyncIterable<Finding> {
  for (const entity of context.lifecycleEntities) {
    for (const timer of entity.lifecycle.transitions) {
      if (!timer.at || timer.to || timer.every || timer.once) continue;
      const reads = [timer.at, timer.when]
        .flatMap((part) => (part ? fieldsReadBy(context.model.entities, part.root) : []))
        .map(({ field }) => field.name);
      // A time that follows from the start of the stay is a new one in each.
      if (reads.includes('stateSince')) continue;
      const step = stepThatRepeats(timer, await edgesOf(context, entity), reads);
      if (!step) continue;
      yield {
        at: timer.position,
        message: `The timer ${code(timer.name)} of ${entity.name} fires again after ${code(step.transition.name)}, since a timer fires once in each stay.`,
        help: 'Add `once: true` to have it fire once for each value of `at`.',
      };
    }
  }
}
