import { type Connection, type Reader, send } from '../database.ts';
import { type Tally, tallyOf } from '../migration/tally.ts';
import { table } from '../schema/names.ts';
import { firstOf, insertInto, renameEntityIn, updateById } from './table.ts';

/**
 * A timed transition of one record, or an automatic one that was refused. The row lasts while the
 * record stays in its state. That of a `once` timer that has fired lasts as long as the record.
 */
export interface TimerRow {
  id: string;
  entity: string;
  record: string;
  transition: string;
  kind: 'timer' | 'auto';
  /** How many timers, each due at once, led to this one. */
  depth: number;
  /** When it is meant to fire. */
  scheduled_at: string | null;
  /** When it is next tried, which is later after a refusal. */
  due_at: string | null;
  /** JSON: the times for which it has fired. */
  fired: string;
  attempts: number;
  /** Why it was last refused. */
  reason: string | null;
}

const LISTS = {
  pending: { key: 'due_at', where: 'due_at IS NOT NULL AND reason IS NULL' },
  refused: { key: 'id', where: 'reason IS NOT NULL' },
};

const OF_TRANSITION = 'nf_timers WHERE entity = $1 AND transition = $2';

const HAS_FIRED = "kind = 'timer' AND fired <> '[]'";
const UNSCHEDULED = 'scheduled_at = NULL, due_at = NULL, reason = NULL, attempts = 0';

/** Names from a checked specification, which need no escaping. */
const listed = (names: string[]) => names.map((name) => `'${name}'`).join(', ');

export const timersTable = {
  insert: insertInto<TimerRow>('nf_timers'),
  update: updateById<TimerRow>('nf_timers'),

  ofRecord: (reader: Reader, record: string) =>
    reader.rows<TimerRow>('SELECT * FROM nf_timers WHERE record = $1', [record]),

  /** An SQL condition: whether an automatic transition was refused on the record with this id. */
  hasRefusedAutomatic: (id: string) =>
    `EXISTS (SELECT 1 FROM nf_timers WHERE nf_timers.record = ${id} AND nf_timers.kind = 'auto')`,

  ifDue: (reader: Reader, id: string, now: string) =>
    firstOf(
      reader.rows<TimerRow>('SELECT * FROM nf_timers WHERE id = $1 AND due_at <= $2', [id, now]),
    ),

  /** Soonest first. */
  dueBy: (reader: Reader, time: string, limit: number) =>
    reader.rows<{ id: string; due_at: string }>(
      `SELECT id, due_at FROM nf_timers WHERE due_at IS NOT NULL AND due_at <= $1 ORDER BY due_at, id LIMIT ${limit}`,
      [time],
    ),

  /** Pending ones in order of `due_at` and id, refused ones of id. `after` holds both. */
  page(reader: Reader, status: keyof typeof LISTS, after: [string, string], limit: number) {
    const { key, where } = LISTS[status];
    return reader.rows<TimerRow>(
      `SELECT * FROM nf_timers WHERE ${where} AND (${key}, id) > ($1, $2) ORDER BY ${key}, id LIMIT $3`,
      [...after, limit],
    );
  },

  retryRefused: (transaction: Connection, id: string, now: string) =>
    transaction.run(
      'UPDATE nf_timers SET due_at = $2, depth = 0 WHERE id = $1 AND reason IS NOT NULL',
      [id, now],
    ),

  remove: (transaction: Connection, id: string) =>
    transaction.run('DELETE FROM nf_timers WHERE id = $1', [id]),

  removeRecord: (transaction: Connection, record: string) =>
    send(transaction, 'DELETE FROM nf_timers WHERE record = $1', [record]),

  /** Removes a record's rows, except that the timers named in `once` remember what they fired for. */
  async endStay(transaction: Connection, record: string, once: string[]): Promise<void> {
    if (once.length === 0) return void (await timersTable.removeRecord(transaction, record));
    const isKept = `${HAS_FIRED} AND transition IN (${listed(once)})`;
    await transaction.run(`DELETE FROM nf_timers WHERE record = $1 AND NOT (${isKept})`, [record]);
    await transaction.run(`UPDATE nf_timers SET ${UNSCHEDULED} WHERE record = $1`, [record]);
  },

  removeEntity: (transaction: Connection, entity: string) =>
    transaction.run('DELETE FROM nf_timers WHERE entity = $1', [entity]),

  /** Removes an entity's refused automatic transitions, and gives them. */
  takeRefusedAutomatic: (transaction: Connection, entity: string) =>
    transaction.rows<TimerRow>(
      "DELETE FROM nf_timers WHERE entity = $1 AND kind = 'auto' RETURNING *",
      [entity],
    ),

  /**
   * Keeps of a transition's rows those of these kinds, on records in these states (on all records
   * if none is named). With `once`, what has fired is remembered. Counts the pending ones that go.
   */
  async keepOnly(
    transaction: Connection,
    key: [entity: string, transition: string],
    { kinds, states, once }: { kinds: TimerRow['kind'][]; states: string[]; once?: boolean },
  ): Promise<Tally> {
    const isInState =
      states.length === 0
        ? 'TRUE'
        : `EXISTS (SELECT 1 FROM ${table(key[0])} _held WHERE _held.id = nf_timers.record AND _held.state IN (${listed(states)}))`;
    const isWanted = kinds.length > 0 ? `kind IN (${listed(kinds)}) AND ${isInState}` : 'FALSE';
    const others = `${OF_TRANSITION} AND NOT (${isWanted})`;
    const pending = await tallyOf(transaction, `${others} AND due_at IS NOT NULL`, 'record', key);
    await transaction.run(`DELETE FROM ${others}${once ? ` AND NOT (${HAS_FIRED})` : ''}`, key);
    if (once)
      await transaction.run(
        `UPDATE nf_timers SET ${UNSCHEDULED} WHERE id IN (SELECT id FROM ${others})`,
        key,
      );
    return pending;
  },

  scheduledBy: (reader: Reader, entity: string, transition: string, time: string) =>
    tallyOf(reader, `${OF_TRANSITION} AND scheduled_at <= $3`, 'record', [
      entity,
      transition,
      time,
    ]),

  renameEntity: renameEntityIn('nf_timers'),
};
