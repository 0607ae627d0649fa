import type { Person } from '../../core/access/actor.ts';
import type { Inbox } from '../../core/api/deliveries.ts';
import { notificationsTable } from '../../store/tables/notifications.ts';
import { inboxEvent } from '../change-events.ts';
import type { App, Context } from '../context.ts';
import { withoutLinks } from '../links/unsent.ts';
import { type PageRequest, pageOf, pageSize } from '../read/paging.ts';
import { inWrite } from '../write/write.ts';

export async function readInbox(
  context: Context,
  person: Person,
  request: PageRequest,
): Promise<Inbox> {
  const { reader } = context;
  const size = pageSize(context, request);
  const { rows, isCut } = await notificationsTable.page(
    reader,
    person.id,
    request.after || '~',
    size + 1,
  );
  const items = rows.map(({ id, at, subject, text, entity, record, read_at }) => ({
    id,
    at,
    subject: withoutLinks(context.app, subject),
    text: withoutLinks(context.app, text),
    entity: entity || null,
    record: record || null,
    read: read_at !== null,
  }));
  return {
    ...pageOf(items, size, (last) => last.id, isCut),
    unread: await notificationsTable.countUnread(reader, person.id),
  };
}

/** Marks these notifications as read, or all of the person's if no ids are given. */
export function markRead(app: App, person: Person, ids?: string[]): Promise<void> {
  return inWrite(app, person, async ({ transaction, now, changeEvents }) => {
    await notificationsTable.markRead(transaction, person.id, now, ids);
    changeEvents.add(inboxEvent(person.id));
  });
}
