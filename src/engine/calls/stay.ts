import { findNamed } from '../../core/model/model.ts';
import type { Row } from '../../core/values/value.ts';
import { loadRow } from '../../store/rows.ts';
import type { DeliveryRow } from '../../store/tables/outbox.ts';
import type { Context } from '../context.ts';

/** The record of a call with a handler, while the stay that queued it lasts. */
export async function recordInStay(
  { app, reader }: Context,
  delivery: DeliveryRow,
): Promise<Row | undefined> {
  const entity = findNamed(app.model.entities, delivery.entity ?? '');
  const row = entity && (await loadRow(reader, app.model, entity, delivery.record ?? ''));
  return row?._stay === delivery.stay ? row : undefined;
}

/** A call without a handler belongs to no stay, and so outlasts any. */
export async function hasMovedOn(context: Context, delivery: DeliveryRow): Promise<boolean> {
  return delivery.stay !== null && !(await recordInStay(context, delivery));
}
