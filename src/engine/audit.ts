import { personOf } from '../core/access/actor.ts';
import type { AuditDetail, AuditEntry, AuditEvent } from '../core/api/identity.ts';
import type { Paged } from '../core/api/records.ts';
import { auditTable } from '../store/tables/audit.ts';
import type { Context } from './context.ts';
import { type PageRequest, pageOf, pageSize } from './read/paging.ts';
import type { WriteContext } from './write/write-context.ts';

/** In the transaction of what it records, so that neither exists without the other. */
export async function audit(
  { app, transaction, actor, now }: WriteContext,
  event: AuditEvent,
  person: string | null,
  detail: AuditDetail = {},
): Promise<void> {
  await auditTable.insert(transaction, {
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
  const rows = await auditTable.page(context.reader, person, request.after || '~', size + 1);
  const named = (id: string | null, name: string) => (id === null ? null : { id, name });
  const entries = rows.map(
    (row): AuditEntry => ({
      id: row.id,
      at: row.at,
      event: row.event,
      person: named(row.person, row.person_name),
      by: named(row.actor, row.actor_name),
      ...JSON.parse(row.detail),
    }),
  );
  return pageOf(entries, size, (last) => last.id);
}
