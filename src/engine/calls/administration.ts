import type { Actor } from '../../core/access/actor.ts';
import type { Delivery, DeliveryStatus } from '../../core/api/deliveries.ts';
import type { Paged } from '../../core/api/records.ts';
import { refusal } from '../../core/errors.ts';
import { findNamed } from '../../core/model/model.ts';
import { notificationsTable } from '../../store/tables/notifications.ts';
import { ACCOUNT_MAIL, type DeliveryRow, outboxTable } from '../../store/tables/outbox.ts';
import { WORK_EVENT } from '../change-events.ts';
import { type App, type Context, messagesOf } from '../context.ts';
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
  // What a transition asked cannot be applied without its request.
  if (row.status === 'unapplied' && row.reply === null) return false;
  return !(await hasMovedOn(context, row));
}

function adviceOn(context: Context, { status }: DeliveryRow): string | null {
  const { advice } = messagesOf(context.app).deliveries;
  return status === 'pending' || status === 'delivered' ? null : advice[status];
}

const MOST_RECORDS = 5;

async function recordsOf({ reader, app }: Context, row: DeliveryRow) {
  const about =
    row.kind === 'email' && !row.record
      ? await notificationsTable.recordsInMail(reader, row.id, MOST_RECORDS)
      : [row];
  return about.flatMap(({ entity, record }) =>
    entity && record && findNamed(app.model.entities, entity) ? { entity, record } : [],
  );
}

/** Account mail for an address that has no account keeps it in its payload. */
const addressOf = (row: DeliveryRow): string | null =>
  row.call === ACCOUNT_MAIL ? (JSON.parse(row.payload).address ?? null) : row.recipient;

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
  const records = (await recordsOf(context, row)).map((it) => ({
    ...it,
    found: presenter.reference(it.entity, it.record),
  }));
  await presenter.finish();
  const retryable = await isRetryable(context, row);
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
    records: records.map(({ entity, found }) => ({ ...found, entity })),
    people,
    address: addressOf(row),
    answer: row.answer,
    retryable,
    advice: retryable ? null : adviceOn(context, row),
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

export function retryDelivery(
  app: App,
  id: string,
  keyed?: KeyedRequest,
  reader: Actor = 'system',
): Promise<Delivery> {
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
    const now = (await outboxTable.byId(writing.transaction, id)) ?? row;
    return describeDelivery({ ...writing, actor: reader }, now);
  });
}
