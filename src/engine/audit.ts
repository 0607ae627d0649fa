import { personOf } from '../core/access/actor.ts';
import type { AuditDetail, AuditEntry, AuditEvent } from '../core/api/identity.ts';
import type { Paged } from '../core/api/records.ts';
import { insertRow } from '../store/database.ts';
import type { Context } from './context.ts';
import { type PageRequest, pageOf, pageSize } from './read/paging.ts';
import type { Writing } from './write/writing.ts';

/** In the transaction of what it records, so that neither exists without the other. */
export async function audit(
  { app, transaction, actor, now }: Writing,
  event: AuditEvent,
  person: string | null,
  detail: AuditDetail = {},
): Promise<void> {
  await insertRow(transaction, 'nf_audit', {
    id: app.newId(),
    at: now,
    event,
    person,
    actor: personOf(actor)?.id ?? null,
    detail: JSON.stringify(detail),
  });
}

/** Newest first. It is for administrators alone, which is the caller's to check. */
export async function readAudit(
  context: Context,
  person: string | undefined,
  request: PageRequest,
): Promise<Paged<AuditEntry>> {
  const size = pageSize(context, request);
  const rows = await context.reader.cells(
    `SELECT a.id, a.at, a.event, a.detail, p.id, p.name, b.id, b.name FROM nf_audit a
     LEFT JOIN "User" p ON p.id = a.person LEFT JOIN "User" b ON b.id = a.actor
     WHERE a.id < $1${person ? ' AND a.person = $3' : ''} ORDER BY a.id DESC LIMIT $2`,
    [request.after || '~', size + 1, person ?? null],
  );
  const named = ([id, name]: unknown[]) => (id === null ? null : { id, name });
  const entries = rows.map(
    ([id, at, event, detail, ...people]): AuditEntry => ({
      id,
      at,
      event,
      person: named(people),
      by: named(people.slice(2)),
      ...JSON.parse(detail as string),
    }),
  );
  return pageOf(entries, size, (last) => last.id);
}
