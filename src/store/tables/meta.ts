import type { Connection, Reader } from '../database.ts';

/** Facts about the database as a whole, by name. */
export type Meta = Record<string, string>;

/** SQL for the revision of the specification that the database holds. */
export const ACTIVE_REVISION = "(SELECT value FROM nf_meta WHERE name = 'revision')";

export const metaTable = {
  name: 'nf_meta',

  all: async (reader: Reader): Promise<Meta> =>
    Object.fromEntries(await reader.cells('SELECT name, value FROM nf_meta')),

  has: async (reader: Reader, name: string) =>
    (await reader.cells('SELECT 1 FROM nf_meta WHERE name = $1', [name])).length > 0,

  async put(transaction: Connection, entries: Meta): Promise<void> {
    const sql =
      'INSERT INTO nf_meta (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2';
    for (const entry of Object.entries(entries)) await transaction.run(sql, entry);
  },

  remove: (transaction: Connection, name: string) =>
    transaction.run('DELETE FROM nf_meta WHERE name = $1', [name]),
};
