import type { Connection } from '../database.ts';
import { RATE_WINDOW_MS, type RateCount } from '../rate-counter.ts';
import { digest } from '../schema/names.ts';

/** Unlogged, since a count is not worth a sync, and outside every transaction, so that it conflicts with none. */
export const RATE_COUNTS_TABLE =
  'CREATE UNLOGGED TABLE IF NOT EXISTS nf_tallies (key text PRIMARY KEY, count bigint NOT NULL, ends_at bigint NOT NULL)';

const ADD = `INSERT INTO nf_tallies AS t VALUES ($1, greatest(0, $2::bigint), $3::bigint + ${RATE_WINDOW_MS})
  ON CONFLICT (key) DO UPDATE SET
    count = CASE WHEN t.ends_at > $3 THEN greatest(0, t.count + $2) ELSE excluded.count END,
    ends_at = CASE WHEN t.ends_at > $3 THEN t.ends_at ELSE excluded.ends_at END
  RETURNING count, ends_at AS "endsAt"`;

const SWEEP =
  'DELETE FROM nf_tallies WHERE key IN (SELECT key FROM nf_tallies WHERE ends_at < $1 FOR UPDATE SKIP LOCKED)';

interface Addition {
  by: number;
  resolve(current: RateCount): void;
  reject(error: unknown): void;
}

/**
 * Additions to one key all wait for the same row, and a burst of them would fill the pool. So one
 * query runs for each key at a time, and the next carries all that have arrived meanwhile.
 */
export function sharedRateCounter(
  pool: Connection,
): (key: string, by: number) => Promise<RateCount> {
  const waiting = new Map<string, Addition[]>();
  let sweptAt = 0;

  async function addAll(key: string, additions: Addition[]): Promise<void> {
    const now = Date.now();
    if (now - sweptAt > RATE_WINDOW_MS) {
      sweptAt = now;
      await pool.run(SWEEP, [now]);
    }
    let later = additions.reduce((sum, { by }) => sum + by, 0);
    const { count, endsAt } = (
      await pool.rows<RateCount>(ADD, [digest(key), later, now])
    )[0] as RateCount;
    for (const { by, resolve } of additions) {
      later -= by;
      resolve({ count: Math.max(0, count - later), endsAt });
    }
  }

  async function drain(key: string, queue: Addition[]): Promise<void> {
    waiting.set(key, queue);
    while (queue.length > 0) {
      const additions = queue.splice(0);
      await addAll(key, additions).catch((error) => {
        for (const { reject } of additions) reject(error);
      });
    }
    waiting.delete(key);
  }

  return (key, by) =>
    new Promise((resolve, reject) => {
      const queue = waiting.get(key);
      if (queue) queue.push({ by, resolve, reject });
      else void drain(key, [{ by, resolve, reject }]);
    });
}
