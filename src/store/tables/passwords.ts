import type { Connection, Reader } from '../database.ts';
import { removeBy } from './table.ts';

/** The hash of each person's password, if they have one. */
export const passwordsTable = {
  async hashOf(reader: Reader, person: string): Promise<string | undefined> {
    const sql = 'SELECT hash FROM nf_passwords WHERE person = $1';
    return (await reader.rows<{ hash: string }>(sql, [person]))[0]?.hash;
  },

  remove: removeBy('nf_passwords', 'person'),

  put: (transaction: Connection, person: string, hash: string) =>
    transaction.run(
      'INSERT INTO nf_passwords (person, hash) VALUES ($1, $2) ON CONFLICT (person) DO UPDATE SET hash = $2',
      [person, hash],
    ),
};
