import type { Connection } from '../database.ts';
import { digest } from '../schema/names.ts';
import { TALLY_WINDOW_MS, type Tally } from '../tally.ts';

/** Unlogged, since a count is not worth a sync, and outside every transaction, so that it conflicts with none. */
export const TALLIES_TABLE =
  'CREATE UNLOGGED TABLE IF NOT EXISTS nf_tallies (key text PRIMARY KEY, count bigint NOT NULL, ends_at bigint NOT NULL)';

const ADD = `INSERT INTO nf_tallies AS t VALUES ($1, greatest(0, $2::bigint), $3::bigint + ${TALLY_WINDOW_MS})
  ON CONFLICT (key) DO UPDATE SET
    count = CASE WHEN t.ends_at > $3 THEN greatest(0, t.count + $2) ELSE excluded.count END,
    ends_at = CASE WHEN t.ends_at > $3 THEN t.ends_at ELSE excluded.ends_at END
  RETURNING count, ends_at AS "endsAt"`;

const SWEEP =
  'DELETE FROM nf_tallies WHERE key IN (SELECT key FROM nf_tallies WHERE ends_at < $1 FOR UPDATE SKIP LOCKED)';

export function sharedTallies(pool: Connection): (key: string, by: number) => Promise<Tally> {
  let sweptAt = 0;
  return async (key, by) => {
    const now = Date.now();
    if (now - sweptAt > TALLY_WINDOW_MS) {
      sweptAt = now;
      await pool.run(SWEEP, [now]);
    }
    return (await pool.rows<Tally>(ADD, [digest(key), by, now]))[0] as Tally;
  };
}
