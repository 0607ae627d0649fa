import { dateIn } from '../../core/values/time.ts';
import type { Row, Values } from '../../core/values/value.ts';
import type { KeptEntity } from '../../store/migration/match.ts';
import { allRows, loadRow } from '../../store/rows.ts';
import { historyTable } from '../../store/tables/history.ts';
import { continueFrom, nextNumber } from '../write/series.ts';
import type { WriteContext } from '../write/write-context.ts';

// Gives existing records the numbers that a new or changed series would have given them. A number
// that a record has is never changed.

/** The columns of the series that change in a record, if any. */
export type Numbering = (row: Row) => Promise<Values | undefined>;

export const hasNewSeries = ({ from, to }: KeptEntity) =>
  to.number !== undefined &&
  (to.number !== from.number || String(to.numberOn) !== String(from.numberOn));

export async function numberingOf(writing: WriteContext, match: KeptEntity): Promise<Numbering> {
  const { transaction, app } = writing;
  const { from, to: entity } = match;
  const { number: series, numberOn } = entity;
  if (!series || !hasNewSeries(match)) return async () => undefined;
  const changes = new Map<string, Values>();
  function numberAt(time: string, row: Row) {
    const today = dateIn(time, app.model.purpose.timezone) as string;
    return nextNumber({ ...writing, today }, entity, series as string, row);
  }

  // A number that fits the new pattern must not be handed out again.
  if (from.number && from.number !== series) {
    for await (const row of allRows(transaction, app.model, entity)) {
      if (row.number === null) continue;
      const _serial = await continueFrom(writing, entity, series, row.number as string, row);
      if (_serial > 0) changes.set(row.id, { _serial });
    }
  }
  if (!numberOn) {
    return async (row) =>
      row.number === null ? numberAt(row.createdAt as string, row) : changes.get(row.id);
  }
  for (const [id, time] of await historyTable.firstTimes(transaction, entity.name, numberOn)) {
    // History outlives a deleted record.
    const row = await loadRow(transaction, app.model, entity, id);
    if (row?.number === null) changes.set(id, await numberAt(time, row));
  }
  return async (row) => changes.get(row.id);
}
