import type { Database, Reader } from '../../store/database.ts';
import { metaTable } from '../../store/tables/meta.ts';
import { WORK_EVENT } from '../change-events.ts';

// A restored database may hold calls that its original has sent since, or is sending now.

/** The entry of nf_meta that holds back every delivery. Its value is the time of the restore. */
export const PAUSED = 'paused';

export function areDeliveriesPaused(reader: Reader): Promise<boolean> {
  return metaTable.has(reader, PAUSED);
}

/** Lets deliveries go out again after a restore. Gives false if they were not paused. */
export async function resumeDeliveries(database: Database): Promise<boolean> {
  const changed = await database.transaction((transaction) =>
    metaTable.remove(transaction, PAUSED),
  );
  database.publish(WORK_EVENT);
  return changed > 0;
}
