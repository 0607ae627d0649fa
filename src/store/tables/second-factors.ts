import type { Connection, Reader } from '../database.ts';
import { firstOf, insertInto } from './table.ts';

export interface SecondFactorRow {
  person: string;
  seed: string;
  confirmed_at: string | null;
  /** The time step of the latest code that was accepted. */
  last_step: number;
  failures: number;
  failed_at: string | null;
}

const update = (transaction: Connection, set: string, person: string, value: string | number) =>
  transaction.run(`UPDATE nf_second_factors SET ${set} WHERE person = $1`, [person, value]);

export const secondFactorsTable = {
  insert: insertInto<SecondFactorRow>('nf_second_factors'),

  of: (reader: Reader, person: string) =>
    firstOf(
      reader.rows<SecondFactorRow>('SELECT * FROM nf_second_factors WHERE person = $1', [person]),
    ),

  /** Changes no row if it is confirmed already. */
  confirm: (transaction: Connection, person: string, now: string) =>
    transaction.run(
      'UPDATE nf_second_factors SET confirmed_at = $2 WHERE person = $1 AND confirmed_at IS NULL',
      [person, now],
    ),

  noteFailure: (transaction: Connection, person: string, now: string) =>
    update(transaction, 'failures = failures + 1, failed_at = $2', person, now),

  noteSuccess: (transaction: Connection, person: string, step: number) =>
    update(transaction, 'failures = 0, failed_at = NULL, last_step = $2', person, step),

  remove: (transaction: Connection, person: string) =>
    transaction.run('DELETE FROM nf_second_factors WHERE person = $1', [person]),
};
