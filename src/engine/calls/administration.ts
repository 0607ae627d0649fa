import type { Delivery, DeliveryStatus } from '../../core/api/deliveries.ts';
import type { Paged } from '../../core/api/records.ts';
import { refusal } from '../../core/errors.ts';
import { type DeliveryRow, outboxTable } from '../../store/tables/outbox.ts';
import { WORK_EVENT } from '../change-events.ts';
import type { App, Context } from '../context.ts';
import { type PageRequest, pageOf, pageSize } from '../read/paging.ts';
import { Presenter } from '../read/presenter.ts';
import { type KeyedRequest, once } from '../write/idempotency.ts';
import { inWrite } from '../write/write.ts';
import { applyReply, storedAttempt } from './outbox.ts';
import { skippedPeople } from './skipped.ts';
import { hasMovedOn } from './stay.ts';

/** A call whose record has moved on is never sent again: its failure may have been made good by hand. */
async function isRetryable(context: Context, row: DeliveryRow): Promise<boolean> {
  if (row.status === 'delivered' || row.status === 'cancelled' || row.lease !== null) return false;
  // For those who were skipped at the event no text was written, so there is none to send.
  if (skippedPeople(row)) return false;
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
  const presenter = new Presenter(context);
  const ids = skippedPeople(row) ?? (row.person ? [row.person] : []);
  const people = ids.map((person) => presenter.reference('User', person));
  await presenter.finish();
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
    people,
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
  const rows = await outboxTable.page(context.reader, status, request.after || '~', size + 1);
  return pageOf(rows, size, (last) => last.id);
}

/** Every time that a call was queued, oldest first. */
export function deliveriesOf(app: App, call: string): Promise<DeliveryRow[]> {
  return outboxTable.ofCall(app.database, call);
}

export function retryDelivery(app: App, id: string, keyed?: KeyedRequest): Promise<Delivery> {
  return inWrite(app, 'system', async (writing) => {
    const row = await outboxTable.byId(writing.transaction, id);
    if (!row) throw refusal('NOT_FOUND', (m) => m.deliveries.notFound);
    await once(writing, keyed, async () => {
      if (!(await isRetryable(writing, row))) {
        throw refusal('WRONG_STATE', (m) => m.deliveries.notRetryable);
      }
      if (row.reply) await applyReply(writing, row, storedAttempt(row.reply));
      else
        await outboxTable.update(writing.transaction, id, {
          status: 'pending',
          due_at: writing.now,
        });
      writing.changeEvents.add(WORK_EVENT);
    });
    return describeDelivery(writing, (await outboxTable.byId(writing.transaction, id)) ?? row);
  });
}
