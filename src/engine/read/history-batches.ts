import { setImmediate } from 'node:timers/promises';
import type { Reader } from '../../store/database.ts';
import { type HistoryRow, historyTable } from '../../store/tables/history.ts';

/** A record's history after a version, oldest first. It has no bound, so it comes a batch at a time. */
export async function* historyAfter(
  reader: Reader,
  record: string,
  version: number,
  batchSize: number,
): AsyncGenerator<HistoryRow[]> {
  for (let last = version; ; await setImmediate()) {
    const { rows, isCut } = await historyTable.after(reader, record, last, batchSize);
    yield rows;
    if (!isCut && rows.length < batchSize) return;
    last = (rows.at(-1) as HistoryRow).version;
  }
}
