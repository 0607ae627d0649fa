import type { Connection } from '../database.ts';
import { removeBy } from './table.ts';

/** The people whose address came through a module, so that nobody has shown that it is theirs. */
export const unconfirmedTable = {
  /** An SQL expression that is 1 for such a person, and otherwise null. */
  has: (person: string) => `(SELECT 1 FROM nf_unconfirmed WHERE person = ${person})`,

  add: (transaction: Connection, person: string, since: string) =>
    transaction.run(
      'INSERT INTO nf_unconfirmed (person, since) VALUES ($1, $2) ON CONFLICT (person) DO NOTHING',
      [person, since],
    ),

  remove: removeBy('nf_unconfirmed', 'person'),
};
