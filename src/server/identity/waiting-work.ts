import { expandRoles, type Person } from '../../core/access/actor.ts';
import { permissionsOf } from '../../core/access/permissions.ts';
import type { WaitingCount } from '../../core/api/identity.ts';
import type { Entity } from '../../core/model/entity.ts';
import { type App, contextOf } from '../../engine/context.ts';
import { personById } from '../../engine/people.ts';
import { listRecords } from '../../engine/read/list.ts';
import { waitingCondition } from '../../engine/read/waiting.ts';

async function countFor(app: App, person: Person, entity: Entity): Promise<number> {
  const context = contextOf(app, person);
  const where = waitingCondition(context, entity);
  if (!where || !permissionsOf(app.model, person).lists(entity.name)) return 0;
  return (await listRecords(context, entity, { where, limit: 1, count: true })).count ?? 0;
}

/**
 * Counts what is under a person's "Waiting for me". With `keeping`, it counts what would leave that
 * list if they had only those roles.
 */
export async function waitingWork(
  app: App,
  id: string,
  keeping?: string[],
): Promise<WaitingCount[]> {
  const person = await personById(contextOf(app, 'system'), id);
  if (!person) return [];
  const remaining = keeping && { ...person, roles: expandRoles(app.model, keeping) };
  const counts: WaitingCount[] = [];
  for (const entity of app.model.entities) {
    const kept = remaining ? await countFor(app, remaining, entity) : 0;
    const count = (await countFor(app, person, entity)) - kept;
    if (count > 0) counts.push({ entity: entity.name, entityLabel: entity.plural, count });
  }
  return counts;
}
