import { Decimal } from './decimal.ts';

export const DAY = 86_400_000;

/** Longer than the calendar, and small enough for sums to stay exact. */
export const LONGEST_DURATION = 1e15;

const UNITS = { d: DAY, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
const PART = /(\d{1,16}(?:\.\d{1,9})?)(ms|s|m|h|d) ?/g;

export function boundedDuration(milliseconds: number): number | null {
  return Math.abs(milliseconds) <= LONGEST_DURATION ? milliseconds + 0 : null;
}

/** Reads `3d`, `1h30m` or `-1.5h` as milliseconds. */
export function parseDuration(text: string): number | undefined {
  const unsigned = text.replace(/^-/, '');
  if (unsigned === '' || unsigned.length > 100 || unsigned.replace(PART, '') !== '')
    return undefined;
  let total = Decimal.ZERO;
  for (const [, amount, unit] of unsigned.matchAll(PART)) {
    const length = Decimal.from(UNITS[unit as keyof typeof UNITS]);
    total = total.plus(Decimal.from(amount as string).times(length));
  }
  if (total.places > 0) return undefined;
  return boundedDuration((text === unsigned ? total : total.negated()).toInteger()) ?? undefined;
}

export function formatDuration(milliseconds: number): string {
  let rest = Math.abs(milliseconds);
  let text = '';
  for (const [unit, length] of Object.entries(UNITS)) {
    if (rest >= length) text += `${Math.floor(rest / length)}${unit}`;
    rest %= length;
  }
  return milliseconds < 0 ? `-${text}` : text || '0s';
}
