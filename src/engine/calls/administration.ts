import type { Delivery, DeliveryStatus } from '../../core/api/deliveries.ts';
import type { Paged } from '../../core/api/records.ts';
import { refusal } from '../../core/errors.ts';
import { updateRow } from '../../store/database.ts';
import type { App, Context } from '../context.ts';
import { WORK_NEWS } from '../news.ts';
import { type PageRequest, pageOf, pageSize } from '../read/paging.ts';
import { inWriting } from '../write/write.ts';
import type { DeliveryRow } from './delivery.ts';
import { applyReply, loadDelivery } from './outbox.ts';
import { hasMovedOn } from './stay.ts';

/** A call whose record has moved on is never sent again: its failure may have been made good by hand. */
async function isRetryable(context: Context, row: DeliveryRow): Promise<boolean> {
  if (row.status === 'delivered' || row.status === 'cancelled' || row.lease !== null) return false;
  return !(await hasMovedOn(context, row));
}

export async function describeDelivery(context: Context, row: DeliveryRow): Promise<Delivery> {
  const {
    id,
    call,
    entity,
    record,
    status,
    attempts,
    created_at: createdAt,
    due_at: dueAt,
    reason,
  } = row;
  const kind = row.kind as Delivery['kind'];
  return {
    id,
    call,
    kind,
    entity,
    record,
    status,
    attempts,
    createdAt,
    dueAt,
    reason,
    retryable: await isRetryable(context, row),
  };
}

/** Newest first. */
export async function deliveryRows(
  context: Context,
  status: DeliveryStatus | undefined,
  request: PageRequest,
): Promise<Paged<DeliveryRow>> {
  const size = pageSize(context, request);
  const rows = await context.reader.rows<DeliveryRow>(
    `SELECT * FROM nf_outbox WHERE kind <> 'notify' AND id < $1${status ? ' AND status = $3' : ''} ORDER BY id DESC LIMIT $2`,
    [request.after || '~', size + 1, status ?? null],
  );
  return pageOf(rows, size, (last) => last.id);
}

/** Every time that a call was queued, oldest first. */
export function deliveriesOf(app: App, call: string): Promise<DeliveryRow[]> {
  return app.database.rows(
    "SELECT * FROM nf_outbox WHERE call = $1 AND kind <> 'email' ORDER BY id",
    [call],
  );
}

export function retryDelivery(app: App, id: string): Promise<Delivery> {
  return inWriting(app, 'system', async (writing) => {
    const row = await loadDelivery(writing, id);
    if (!row) throw refusal('NOT_FOUND', 'There is no such delivery.');
    if (!(await isRetryable(writing, row))) {
      throw refusal(
        'WRONG_STATE',
        'This delivery is finished or under way, or its record has moved on.',
      );
    }
    if (row.reply) await applyReply(writing, row, JSON.parse(row.reply));
    else
      await updateRow(writing.transaction, 'nf_outbox', id, {
        status: 'pending',
        due_at: writing.now,
      });
    writing.news.add(WORK_NEWS);
    return describeDelivery(writing, (await loadDelivery(writing, id)) ?? row);
  });
}
