import type { Person } from '../../core/access/actor.ts';
import type { Inbox, Notification } from '../../core/api/deliveries.ts';
import type { App, Context } from '../context.ts';
import { inboxNews } from '../news.ts';
import { type PageRequest, pageOf, pageSize } from '../read/paging.ts';
import { inWriting } from '../write/write.ts';

type NotificationRow = Omit<Notification, 'read'> & { read_at: string | null };

const COLUMNS = 'id, at, subject, text, entity, record, read_at';

export async function readInbox(
  context: Context,
  person: Person,
  request: PageRequest,
): Promise<Inbox> {
  const { reader } = context;
  const size = pageSize(context, request);
  const rows = await reader.rows<NotificationRow>(
    `SELECT ${COLUMNS} FROM nf_notifications WHERE person = $1 AND id < $2 ORDER BY id DESC LIMIT $3`,
    [person.id, request.after || '~', size + 1],
  );
  const [unread] = await reader.cells(
    'SELECT count(*) FROM nf_notifications WHERE person = $1 AND read_at IS NULL',
    [person.id],
  );
  const items = rows.map(({ read_at, ...row }) => ({ ...row, read: read_at !== null }));
  return { ...pageOf(items, size, (last) => last.id), unread: Number(unread?.[0]) };
}

/** Without ids, all of them. */
export function markRead(app: App, person: Person, ids?: string[]): Promise<void> {
  return inWriting(app, person, async ({ transaction, now, news }) => {
    const among = ids
      ? ` AND id IN (SELECT value FROM ${transaction.dialect.elements('$3', 'ids')})`
      : '';
    const sql = `UPDATE nf_notifications SET read_at = $2 WHERE person = $1 AND read_at IS NULL${among}`;
    await transaction.run(sql, [person.id, now, JSON.stringify(ids ?? [])]);
    news.add(inboxNews(person.id));
  });
}

/** The notifications that one mail carries. */
export function notificationsIn(
  app: App,
  delivery: string,
): Promise<(NotificationRow & { person: string | null })[]> {
  return app.database.rows(
    `SELECT ${COLUMNS}, person FROM nf_notifications WHERE delivery = $1 ORDER BY id`,
    [delivery],
  );
}
