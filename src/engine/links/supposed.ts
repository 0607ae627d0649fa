import { type Actor, holderOfLink } from '../../core/access/actor.ts';
import { linkRolesOf } from '../../core/access/links.ts';
import { refusal } from '../../core/errors.ts';
import { getNamed } from '../../core/model/model.ts';
import { unsentLinksTable } from '../../store/tables/links.ts';
import type { App } from '../context.ts';
import type { Step, WriteContext } from '../write/write-context.ts';

// A scenario sends nothing, so it has no secrets. Whoever acts by link in one is supposed to hold the
// newest that was made for the record, or else one from the record's creation.

export async function supposeLinks(
  { app, transaction, now }: WriteContext,
  { entity, after }: Step,
) {
  for (const { name: role, byLink } of linkRolesOf(app.model)) {
    if (byLink.entity !== entity.name) continue;
    const link = { role, record: after.id, created_at: now };
    await unsentLinksTable.insertIfNew(transaction, {
      ...link,
      carrier: after.id,
      placeholder: role,
      stamp: 'supposed',
    });
  }
}

export async function holderOfLatestLink(app: App, role: string, id: string): Promise<Actor> {
  const { entity, expiresMilliseconds = Infinity } = getNamed(linkRolesOf(app.model), role).byLink;
  const made = await unsentLinksTable.latest(app.database, id, role);
  if (made && app.clock() < Date.parse(made) + expiresMilliseconds)
    return holderOfLink({ role, entity, id });
  throw refusal('UNAUTHENTICATED', (m) => m.links.ended);
}
