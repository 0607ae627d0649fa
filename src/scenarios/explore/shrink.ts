import { PASSES, type ShrinkOptions } from './simplify.ts';
import type { Trace } from './trace.ts';
import { traceText } from './write.ts';

interface Shrinking extends ShrinkOptions {
  /** Plays the moves that can still be made. If the finding shows, gives those that led to it. */
  reproduce(candidate: Trace): Promise<Trace | undefined>;
  isOver?(): boolean;
}

const MOST_TRIALS = 4000;

/** Fewer steps first, then fewer people, then less to read. */
function isSmaller(one: Trace, other: Trace): boolean {
  const difference =
    one.moves.length - other.moves.length ||
    one.people.length - other.people.length ||
    traceText(one).length - traceText(other).length;
  return difference < 0;
}

/** Goes on until no single change gives a smaller trace that still shows the finding. */
export async function shrink(trace: Trace, shrinking: Shrinking): Promise<Trace> {
  const tried = new Set<string>();
  const isOver = () => tried.size >= MOST_TRIALS || shrinking.isOver?.();
  let best = trace;

  async function improves(candidate: Trace): Promise<boolean> {
    const text = traceText(candidate);
    if (tried.has(text)) return false;
    tried.add(text);
    const shown = await shrinking.reproduce(candidate);
    if (!shown || !isSmaller(shown, best)) return false;
    best = shown;
    return true;
  }

  for (let before: Trace | undefined; before !== best; ) {
    before = best;
    for (const pass of PASSES) {
      let candidates = [...pass(best, shrinking)];
      // After a success it carries on from the same place: what failed before will mostly fail again.
      for (let at = 0; at < candidates.length && !isOver(); ) {
        if (await improves(candidates[at] as Trace)) candidates = [...pass(best, shrinking)];
        else at++;
      }
    }
  }
  return best;
}
