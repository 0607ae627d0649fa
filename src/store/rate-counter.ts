/** How often something has happened in the minute that began with its first time. */
export interface RateCount {
  count: number;
  endsAt: number;
}

export const RATE_WINDOW_MS = 60_000;

/** For SQLite, which has one server process. */
export function rateCounterInMemory(): (key: string, by: number) => Promise<RateCount> {
  // In order of expiry, which is the order of insertion.
  const counts = new Map<string, RateCount>();
  return async (key, by) => {
    const now = Date.now();
    for (const [old, { endsAt }] of counts) {
      if (endsAt > now) break;
      counts.delete(old);
    }
    const current = counts.get(key) ?? { endsAt: now + RATE_WINDOW_MS, count: 0 };
    counts.set(key, current);
    current.count = Math.max(0, current.count + by);
    return { ...current };
  };
}
