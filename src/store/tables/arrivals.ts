import type { ArrivalOutcome } from '../../core/api/arrivals.ts';
import type { Connection, Reader } from '../database.ts';
import { firstOf, insertInto, rowsWhere, updateById } from './table.ts';

/** A request to an endpoint with effects. */
export interface ArrivalRow {
  id: string;
  route: string;
  at: string;
  /** The value of the endpoint's `once`. */
  once: string | null;
  outcome: ArrivalOutcome;
  reason: string | null;
  /** Kept only while it is refused, so that it can be retried. */
  body: string | null;
}

export const arrivalsTable = {
  insert: insertInto<ArrivalRow>('nf_arrivals'),
  update: updateById<ArrivalRow>('nf_arrivals'),

  byId: (reader: Reader, id: string) =>
    firstOf(reader.rows<ArrivalRow>('SELECT * FROM nf_arrivals WHERE id = $1', [id])),

  /** Newest first. A body that is kept is given as empty text. */
  page: (reader: Reader, outcome: ArrivalOutcome | undefined, before: string, limit: number) =>
    reader.rows<ArrivalRow>(
      `SELECT id, route, at, once, outcome, reason, substr(body, 1, 0) AS body FROM nf_arrivals
       WHERE id < $1${outcome ? ' AND outcome = $3' : ''} ORDER BY id DESC LIMIT $2`,
      [before, limit, outcome ?? null],
    ),

  all: (reader: Reader) => rowsWhere<ArrivalRow>(reader, 'nf_arrivals', 'TRUE', []),

  /** Once a key has taken effect, the earlier refusals of it need no retry. */
  settle: (transaction: Connection, route: string, once: string) =>
    transaction.run(
      "UPDATE nf_arrivals SET outcome = 'repeated', reason = NULL, body = NULL WHERE route = $1 AND once = $2 AND body IS NOT NULL",
      [route, once],
    ),

  removeBefore: (transaction: Connection, before: string) =>
    transaction.run('DELETE FROM nf_arrivals WHERE at < $1', [before]),
};

/** The hashes of the `once` keys that have taken effect. They are kept for good. */
export const seenTable = {
  /** False if the key has been seen before. */
  add: async (transaction: Connection, route: string, hash: string, at: string) =>
    (await transaction.run(
      'INSERT INTO nf_seen (route, hash, at) VALUES ($1, $2, $3) ON CONFLICT (route, hash) DO NOTHING',
      [route, hash, at],
    )) > 0,

  routes: (reader: Reader) =>
    reader.rows<{ route: string; count: number }>(
      'SELECT route, count(*) AS count FROM nf_seen GROUP BY route',
    ),
};
