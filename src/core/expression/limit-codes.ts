import { type Refusal, refusal } from '../errors.ts';

// Some limits on expressions are enforced inside a database, which can only raise text. That text is a
// code such as `dateSpan 36600`, and is turned into a refusal once it is out.

const REFUSALS = {
  builtText: () => refusal('TOO_LARGE', (m) => m.limits.builtText),
  builtList: (most: number) => refusal('TOO_LARGE', (m) => m.limits.builtList(most)),
  filterItems: (most: number) => refusal('TOO_LARGE', (m) => m.limits.filterItems(most), 'where'),
  dateSpan: (most: number) => refusal('INVALID', (m) => m.limits.dateSpan(most)),
  filterDates: (most: number) => refusal('TOO_LARGE', (m) => m.limits.filterDates(most), 'where'),
};

export const limitCode = (limit: keyof typeof REFUSALS, most = 0) => `${limit} ${most}`;

export function limitRefusal(code: string): Refusal {
  const [limit, most] = code.split(' ');
  return REFUSALS[limit as keyof typeof REFUSALS](Number(most));
}

/** The longest list that a function may build: a hundred years of dates. */
export const LONGEST_BUILT_LIST = 36_600;

/** The longest text that a function may build. The databases count its bytes. */
export const LONGEST_BUILT_TEXT = 8_000_000;

export function requireShortText(length: number): void {
  if (length > LONGEST_BUILT_TEXT) throw limitRefusal(limitCode('builtText'));
}

export function requireShortList(length: number): void {
  if (length > LONGEST_BUILT_LIST) throw limitRefusal(limitCode('builtList', LONGEST_BUILT_LIST));
}
