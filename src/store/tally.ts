/** How often something has happened in the minute that began with its first time. */
export interface Tally {
  count: number;
  endsAt: number;
}

export const TALLY_WINDOW_MS = 60_000;

/** For SQLite, which has one server process. */
export function talliesInMemory(): (key: string, by: number) => Promise<Tally> {
  // In order of expiry, which is the order of insertion.
  const tallies = new Map<string, Tally>();
  return async (key, by) => {
    const now = Date.now();
    for (const [old, { endsAt }] of tallies) {
      if (endsAt > now) break;
      tallies.delete(old);
    }
    const tally = tallies.get(key) ?? { endsAt: now + TALLY_WINDOW_MS, count: 0 };
    tallies.set(key, tally);
    tally.count = Math.max(0, tally.count + by);
    return { ...tally };
  };
}
