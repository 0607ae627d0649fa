import { hash, randomBytes } from 'node:crypto';
import type { Person } from '../../core/access/actor.ts';
import { DAY } from '../../core/values/duration.ts';
import type { App } from '../../engine/context.ts';
import { PERSON_COLUMNS, toPerson } from '../../engine/people.ts';
import { requireRevision } from '../../engine/revision.ts';
import { type Connection, insertRow, type Reader } from '../../store/database.ts';
import { ACTIVE_REVISION } from '../../store/schema/install.ts';

// Sessions, API tokens and one-time links are all random secrets, of which only a hash is kept.

export const LIFETIMES = { session: 30 * DAY, token: undefined, password: 3 * DAY, setup: DAY };

export type CredentialKind = keyof typeof LIFETIMES;

export interface Credential {
  kind: CredentialKind;
  secret: string;
}

const digest = (secret: string) => hash('sha256', secret);
const VALID = 'c.hash = $1 AND c.kind = $2 AND (c.expires_at IS NULL OR c.expires_at > $3)';
const keyOf = (app: App, { kind, secret }: Credential) => [
  digest(secret),
  kind,
  new Date(app.clock()).toISOString(),
];

export async function issue(
  app: App,
  transaction: Connection,
  kind: CredentialKind,
  person: string | null,
): Promise<string> {
  const secret = `nf_${randomBytes(32).toString('base64url')}`;
  const [now, lifetime] = [app.clock(), LIFETIMES[kind]];
  const expiry = lifetime === undefined ? null : new Date(now + lifetime).toISOString();
  await insertRow(transaction, 'nf_credentials', {
    hash: digest(secret),
    kind,
    person,
    created_at: new Date(now).toISOString(),
    expires_at: expiry,
  });
  return secret;
}

/** The active person whose credential this is. The same query checks that this process is up to date. */
export async function holderOf(app: App, credential: Credential): Promise<Person | undefined> {
  const [cells] = await app.database.cells(
    `SELECT ${PERSON_COLUMNS}, ${ACTIVE_REVISION} FROM nf_credentials c JOIN "User" u ON u.id = c.person WHERE ${VALID} AND u.active`,
    keyOf(app, credential),
  );
  if (!cells) return undefined;
  requireRevision(app, cells.at(-1));
  return toPerson(app, cells);
}

export async function isValid(app: App, reader: Reader, credential: Credential): Promise<boolean> {
  return (
    (await reader.cells(`SELECT 1 FROM nf_credentials c WHERE ${VALID}`, keyOf(app, credential)))
      .length > 0
  );
}

export async function revoke(transaction: Connection, { secret }: Credential): Promise<void> {
  await transaction.run('DELETE FROM nf_credentials WHERE hash = $1', [digest(secret)]);
}

export async function revokeAll(
  transaction: Connection,
  kind: CredentialKind,
  person: string | null,
): Promise<void> {
  const whose = person === null ? 'person IS NULL' : 'person = $2';
  await transaction.run(`DELETE FROM nf_credentials WHERE kind = $1 AND ${whose}`, [kind, person]);
}
