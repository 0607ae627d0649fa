import type { Period, Transition } from '../../core/model/lifecycle.ts';
import { addMonths, onDate, startOfDay, timeAt } from '../../core/values/time.ts';
import type { Row } from '../../core/values/value.ts';
import type { Context } from '../context.ts';
import { resolve } from '../resolve.ts';

const LONGEST_MONTH_MS = 32 * 86_400_000;

export const isTimed = ({ at, after, every }: Transition) => Boolean(at ?? after ?? every);

/** A record without states has one stay, which begins when it is created. */
const stayStart = (record: Row) => (record.stateSince ?? record.createdAt) as string;

async function firstTime(
  context: Context,
  { at, after }: Transition,
  record: Row,
): Promise<string | null> {
  const system = { ...context, actor: 'system' as const };
  const value = await resolve(system, (at ?? after) as NonNullable<typeof at>, { record });
  if (value === null) return null;
  if (!at) return timeAt(Date.parse(stayStart(record)) + (value as number));
  return at.root.type.kind === 'date'
    ? startOfDay(value as string, context.app.model.purpose.timezone)
    : (value as string);
}

/** Every slot is counted from the origin, so that neither lateness nor a short month shifts the next. */
function slotAfter(origin: string, period: Period, last: string, zone: string): string | null {
  const elapsed = Date.parse(last) - Date.parse(origin);
  if (elapsed < 0) return origin;
  if ('milliseconds' in period) {
    return timeAt(
      Date.parse(origin) + (Math.floor(elapsed / period.milliseconds) + 1) * period.milliseconds,
    );
  }
  for (let count = Math.floor(elapsed / (LONGEST_MONTH_MS * period.months)) + 1; ; count++) {
    const slot = onDate(origin, zone, (date) => addMonths(date, count * period.months));
    if (slot === null || slot > last) return slot;
  }
}

/**
 * When a timer is next due. `fired` holds, for this stay (with `once`, for all), the times that `after` or `at` fired for,
 * or the moment at which `every` last did.
 */
export async function dueTime(
  context: Context,
  transition: Transition,
  record: Row,
  fired: string[],
): Promise<string | null> {
  const { at, after, every } = transition;
  const stateSince = stayStart(record);
  const first = at || after ? await firstTime(context, transition, record) : stateSince;
  if (first === null) return null;
  if (!every) return (at ? fired.includes(first) : fired.length > 0) ? null : first;
  const last = fired.at(-1) ?? (at || after ? undefined : stateSince);
  return last === undefined
    ? first
    : slotAfter(first, every, last, context.app.model.purpose.timezone);
}
