import type { Purpose } from '../../core/model/model.ts';
import { code } from '../words.ts';
import type { Comparison, PartialChange } from './comparison.ts';
import { asText, existenceChanges, facetChanges, facetsOf, shown, wordingOf } from './facets.ts';
import { isKept, pairsOf } from './pairs.ts';

// The points that are plain lists of values: purpose, errors and constants.

const WEEKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

function asWritten(purpose: Purpose) {
  const clock = (minutes: number) =>
    [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');
  const { hours, workdays } = purpose;
  return {
    ...purpose,
    hours: `${clock(hours.open)}-${clock(hours.close)}`,
    workdays: workdays.map((day) => WEEKDAYS[day - 1]),
  };
}

export async function* purposeChanges(comparison: Comparison): AsyncIterable<PartialChange> {
  const [from, to] = [asWritten(comparison.old.purpose), asWritten(comparison.next.purpose)];
  const keys = [
    'name',
    'summary',
    'audience',
    'locale',
    'timezone',
    'workdays',
    'hours',
    'color',
  ] as const;
  yield* facetChanges(comparison, 'the application', facetsOf({ from, to }, ...keys));
  const holidaysOf = ({ holidays }: { holidays: string[] }) => holidays.map((name) => ({ name }));
  for (const pair of pairsOf(holidaysOf(from), holidaysOf(to)))
    yield* existenceChanges('holiday', pair);
}

export async function* errorChanges(comparison: Comparison): AsyncIterable<PartialChange> {
  for (const pair of pairsOf(comparison.old.errors, comparison.next.errors)) {
    yield* existenceChanges('error', pair, { detail: shown(asText(pair.to?.message)) });
    if (!isKept(pair)) continue;
    yield* facetChanges(comparison, `the error ${code(pair.to.name)}`, {
      message: [asText(pair.from.message), asText(pair.to.message)],
      ...facetsOf(pair, 'status'),
      ...wordingOf(pair),
    });
  }
}

export async function* constantChanges(comparison: Comparison): AsyncIterable<PartialChange> {
  for (const pair of pairsOf(comparison.old.constants, comparison.next.constants)) {
    yield* existenceChanges('constant', pair, { detail: shown(pair.to?.value) });
    if (!isKept(pair)) continue;
    const facets = { ...facetsOf(pair, 'value'), ...wordingOf(pair) };
    yield* facetChanges(comparison, `the constant ${code(pair.to.name)}`, facets);
  }
}
