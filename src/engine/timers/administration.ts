import type { Timer } from '../../core/api/deliveries.ts';
import type { Paged } from '../../core/api/records.ts';
import { refusal } from '../../core/errors.ts';
import { timersTable } from '../../store/tables/timers.ts';
import { WORK_EVENT } from '../change-events.ts';
import type { App, Context } from '../context.ts';
import { type PageRequest, pageOf, pageSize } from '../read/paging.ts';
import { type KeyedRequest, once } from '../write/idempotency.ts';
import { inWrite } from '../write/write.ts';

export async function listTimers(
  context: Context,
  status: Timer['status'],
  request: PageRequest,
): Promise<Paged<Timer>> {
  const size = pageSize(context, request);
  const [value = '', id = ''] = (request.after ?? '').split(' ');
  const rows = await timersTable.page(context.reader, status, [value, id], size + 1);
  const { items, next } = pageOf(
    rows,
    size,
    (last) => `${status === 'pending' ? last.due_at : last.id} ${last.id}`,
  );
  const shown = items.map(({ id, kind, entity, record, transition, due_at: dueAt, reason }) => ({
    id,
    kind,
    entity,
    record,
    transition,
    status,
    dueAt,
    reason,
  }));
  return { items: shown, next };
}

export function retryTimer(app: App, id: string, keyed?: KeyedRequest): Promise<void> {
  return inWrite(app, 'system', (writing) =>
    once(writing, keyed, async () => {
      const changed = await timersTable.retryRefused(writing.transaction, id, writing.now);
      if (changed === 0) throw refusal('NOT_FOUND', (m) => m.deliveries.noSuchTimer);
      writing.changeEvents.add(WORK_EVENT);
    }),
  );
}
