import { ENGLISH, type Message } from './messages/catalogue.ts';

function editDistance(from: string, to: string): number {
  let twoBack: number[] = [];
  let previous = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let row = 1; row <= from.length; row++) {
    const current = [row];
    for (let column = 1; column <= to.length; column++) {
      const swapped = from[row - 1] === to[column - 2] && from[row - 2] === to[column - 1];
      current[column] = Math.min(
        (previous[column] ?? Infinity) + 1,
        (current[column - 1] ?? Infinity) + 1,
        (previous[column - 1] ?? Infinity) + (from[row - 1] === to[column - 1] ? 0 : 1),
        swapped ? (twoBack[column - 2] ?? Infinity) + 1 : Infinity,
      );
    }
    [twoBack, previous] = [previous, current];
  }
  return previous[to.length] ?? 0;
}

/** The candidate that `name` is most likely a slip for. */
export function closest(name: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let limit = Math.max(1, Math.floor(name.length / 3)) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - name.length) >= limit) continue;
    const distance = editDistance(name.toLowerCase(), candidate.toLowerCase());
    if (distance < limit) [best, limit] = [candidate, distance];
  }
  return best;
}

export function suggestionMessage(
  name: string,
  candidates: readonly string[],
): Message | undefined {
  const likely = closest(name, candidates);
  if (likely) return (m) => m.requests.didYouMean(likely);
  if (candidates.length === 0) return undefined;
  return (m) =>
    m.requests.chooseFrom(
      `${candidates.slice(0, 20).join(', ')}${candidates.length > 20 ? ', …' : '.'}`,
    );
}

/** For authors and operators, who are told in English. */
export function suggestion(name: string, candidates: readonly string[]): string | undefined {
  return suggestionMessage(name, candidates)?.(ENGLISH);
}
