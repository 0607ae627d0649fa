import type { Actor } from '../../core/access/actor.ts';
import { isLinkable } from '../../core/access/links.ts';
import type { Entity } from '../../core/model/entity.ts';
import { isStorable } from '../../core/values/text.ts';
import { loadRow } from '../../store/rows.ts';
import { linksTable, unsentLinksTable } from '../../store/tables/links.ts';
import { grantsOn } from '../access/row-access.ts';
import { type App, type Context, notFound } from '../context.ts';
import { fingerprint, type Idempotency, once } from '../write/idempotency.ts';
import { forbidden } from '../write/permit.ts';
import { inWrite } from '../write/write.ts';
import { endLinks } from './end.ts';

// Whoever has an `update` grant on a record looks after its links, whatever its state.

async function requireUpdater(context: Context, entity: Entity, id: string): Promise<void> {
  const row = isStorable(id) && (await loadRow(context.reader, context.app.model, entity, id));
  if (!row || (await grantsOn(context, entity, row, 'read')).length === 0) throw notFound(entity);
  if ((await grantsOn(context, entity, row, 'update')).length === 0)
    throw forbidden(entity, 'update');
}

/** How many links open a record now, and how many are in deliveries that have not left yet. */
export async function countLinks(context: Context, entity: Entity, id: string) {
  await requireUpdater(context, entity, id);
  const { app, reader, now } = context;
  if (!isLinkable(app.model, entity.name)) return { active: 0, unsent: 0 };
  return {
    active: await linksTable.countValid(reader, id, now),
    unsent: await unsentLinksTable.countPending(reader, id),
  };
}

export async function revokeLinks(
  app: App,
  actor: Actor,
  entity: Entity,
  id: string,
  idempotency?: Idempotency,
): Promise<void> {
  const keyed = idempotency && { ...idempotency, request: fingerprint(['revoke', id]) };
  await inWrite(app, actor, (writing) =>
    once(writing, keyed, async () => {
      await requireUpdater(writing, entity, id);
      await endLinks(writing, entity, id);
    }),
  );
}
