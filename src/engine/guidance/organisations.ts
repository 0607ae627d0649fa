import { withinOf } from '../../core/access/actor.ts';
import { organisationEntitiesOf } from '../../core/access/organisations.ts';
import { permissionsOf } from '../../core/access/permissions.ts';
import type { Application } from '../../core/api/application.ts';
import type { Context } from '../context.ts';
import { findRecord } from '../read/get.ts';
import { listRecords } from '../read/list.ts';

/** What a switcher needs: the organisation that is asked for if it is readable, or else the only one. */
export async function describeOrganisations(
  context: Context,
): Promise<Application['organisations']> {
  const { app, actor } = context;
  const all = organisationEntitiesOf(app.model);
  if (all.length === 0) return undefined;
  const readable = all.filter(({ name }) => permissionsOf(app.model, actor).has(name, 'read'));
  const asked = withinOf(actor);
  // Choosing a project would hide all that is within teams, so nobody is made to.
  let hasChoice = readable.length > 1;
  let current: Awaited<ReturnType<typeof findRecord>>;
  for (const entity of readable) {
    const { items, next } = await listRecords(context, entity, { limit: 1, only: ['id'] });
    hasChoice ||= next !== null || (all.length > 1 && items.length > 0);
    if (!hasChoice) [current] = items;
    else if (asked) current ??= await findRecord(context, entity, asked);
  }
  return {
    entities: readable.map(({ name }) => name),
    current: current ? { id: current.id, title: current._title } : null,
    hasChoice,
  };
}
