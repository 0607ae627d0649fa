import { hash, randomBytes } from 'node:crypto';
import { type Actor, holderOfLink } from '../../core/access/actor.ts';
import { linkRolesOf, SECRET_PREFIX } from '../../core/access/links.ts';
import { findNamed } from '../../core/model/model.ts';
import { timeText } from '../../core/values/time.ts';
import { linksTable } from '../../store/tables/links.ts';
import type { App } from '../context.ts';
import { requireRevision } from '../revision.ts';
import type { WriteContext } from '../write/write-context.ts';

// A link's secret is 256 random bits, of which only a hash is stored.

const digest = (secret: string) => hash('sha256', secret);

export const newSecret = () => SECRET_PREFIX + randomBytes(32).toString('base64url');

/** Makes a secret open a record. One that already does keeps its expiry. */
export async function storeLink(
  { app, transaction, now }: WriteContext,
  secret: string,
  { role, record }: { role: string; record: string },
): Promise<void> {
  const lifetime = findNamed(linkRolesOf(app.model), role)?.byLink.expiresMilliseconds;
  await linksTable.insertIfNew(transaction, {
    hash: digest(secret),
    role,
    record,
    created_at: now,
    expires_at: lifetime === undefined ? null : timeText(Date.parse(now) + lifetime),
  });
}

/** Who acts with this secret. Undefined if it is unknown, or its link has ended or expired. */
export async function actorForSecret(app: App, secret: string): Promise<Actor | undefined> {
  const link = await linksTable.valid(app.database, digest(secret), timeText(app.clock()));
  if (!link) return undefined;
  const [role, id, revision] = link;
  requireRevision(app, revision);
  const entity = findNamed(linkRolesOf(app.model), role)?.byLink.entity;
  return entity === undefined ? undefined : holderOfLink({ role, entity, id });
}
