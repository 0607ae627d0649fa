import { Cron } from 'croner';
import { DAY } from './duration.ts';
import { instantOf, timeText, wallClock } from './time.ts';

const HOUR = DAY / 24;

// The library is given clock readings as if they were UTC, so that a change of the clocks means the
// same here as everywhere else in the product.
const parse = (cron: string) => new Cron(cron, { utcOffset: 0, mode: '5-part' });

/** Whether the text is five fields of cron that match some time. */
export function isCron(text: string): boolean {
  try {
    return text.trim().split(/\s+/).length === 5 && parse(text).nextRun(new Date(0)) !== null;
  } catch {
    return false;
  }
}

/**
 * The first run after an instant. A time that the clocks skip or repeat runs once, at the later of
 * its two instants. A schedule for every hour keeps its beat through the change.
 */
export function nextRun(cron: string, after: number, zone: string): number {
  const reading = wallClock(timeText(after), zone);
  const everyHour = cron.trim().split(/\s+/)[1] === '*';
  // Just after the clocks go forward, a skipped reading still lies ahead.
  for (let from = everyHour ? reading : reading - 2 * HOUR; ; ) {
    const next = parse(cron).nextRun(new Date(from))?.getTime() ?? Infinity;
    if (next === Infinity) return next;
    const instant =
      everyHour && next - reading <= HOUR ? after + next - reading : instantOf(next, zone);
    if (instant > after) return instant;
    from = next;
  }
}
