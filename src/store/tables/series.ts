import type { Connection } from '../database.ts';
import { renameEntityIn } from './table.ts';

/** The last number that each entity's series has given, by year. A series without years has year 0. */
export const seriesTable = {
  async next(transaction: Connection, entity: string, year: number): Promise<number> {
    const [cells] = await transaction.cells(
      `INSERT INTO nf_series (entity, year, last) VALUES ($1, $2, 1)
       ON CONFLICT (entity, year) DO UPDATE SET last = nf_series.last + 1 RETURNING last`,
      [entity, year],
    );
    return Number(cells?.[0]);
  },

  raiseTo: (transaction: Connection, entity: string, year: number, last: number) =>
    transaction.run(
      `INSERT INTO nf_series (entity, year, last) VALUES ($1, $2, $3)
       ON CONFLICT (entity, year) DO UPDATE SET last = $3 WHERE nf_series.last < $3`,
      [entity, year, last],
    ),

  removeEntity: (transaction: Connection, entity: string) =>
    transaction.run('DELETE FROM nf_series WHERE entity = $1', [entity]),

  renameEntity: renameEntityIn('nf_series'),
};
