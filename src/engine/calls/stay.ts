import { findNamed } from '../../core/model/model.ts';
import type { Row } from '../../core/values/value.ts';
import { loadRow } from '../../store/rows.ts';
import type { DeliveryRow } from '../../store/tables/outbox.ts';
import type { Context } from '../context.ts';

/** Tells a record's stays apart. A record without states has only one. */
export const stayOf = (row: Row) => Number(row._stay ?? 0);

/** The delivery's record, provided that it has not left the state in which the call was queued. */
export async function recordInStay(
  { app, reader }: Context,
  delivery: DeliveryRow,
): Promise<Row | undefined> {
  const entity = findNamed(app.model.entities, delivery.entity ?? '');
  const row = entity && (await loadRow(reader, app.model, entity, delivery.record ?? ''));
  return row && stayOf(row) === delivery.stay ? row : undefined;
}

/**
 * Whether the record has left the state that queued the call. That never matters to a call without
 * a handler.
 */
export async function hasMovedOn(context: Context, delivery: DeliveryRow): Promise<boolean> {
  return delivery.stay !== null && !(await recordInStay(context, delivery));
}
