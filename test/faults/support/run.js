import { appendFileSync } from 'node:fs';

/** scripts/faults.js sets this to the file in which it collects the figures. */
const FIGURES = process.env.FAULT_FIGURES;

export const IS_LONG = FIGURES !== undefined;
export const PATIENCE = { timeout: IS_LONG ? 4 * 3_600_000 : 300_000 };

export const sized = (short, long) => (IS_LONG ? long : short);

/** A later report under the same name replaces the earlier, so that a run cut short still tells. */
export function report(name, figures) {
  if (IS_LONG) appendFileSync(FIGURES, `${JSON.stringify({ name, figures })}\n`);
}

/** How often each key occurs. */
export function tally(keys) {
  const counts = new Map();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
