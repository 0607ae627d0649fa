import { hash, randomBytes } from 'node:crypto';
import type { Person } from '../../core/access/actor.ts';
import type { SignInMethod } from '../../core/api/identity.ts';
import { DAY } from '../../core/values/duration.ts';
import { timeText } from '../../core/values/time.ts';
import type { App } from '../../engine/context.ts';
import { PERSON_COLUMNS, toPerson } from '../../engine/people.ts';
import { requireRevision } from '../../engine/revision.ts';
import { type Connection, insertRow, type Reader } from '../../store/database.ts';
import { ACTIVE_REVISION } from '../../store/schema/install.ts';
import { bindsPerson, SECOND_FACTOR_POLICY } from './policy.ts';

// Sessions, API tokens, one-time links and recovery codes are all random secrets, of which only a
// hash is kept. A challenge is a sign-in that still awaits its second factor.

export const HOUR = DAY / 24;

export const LIFETIMES = {
  session: 30 * DAY,
  challenge: HOUR / 4,
  token: undefined,
  recovery: undefined,
  password: 3 * DAY,
  signUp: DAY,
  setup: DAY,
};

export type CredentialKind = keyof typeof LIFETIMES;

export interface Credential {
  kind: CredentialKind;
  secret: string;
}

export interface CredentialRow {
  hash: string;
  kind: CredentialKind;
  person: string | null;
  created_at: string;
  expires_at: string | null;
  /** Of a token. */
  name: string | null;
  /** Where a sign-up link went. */
  address: string | null;
  /** How a session or a challenge began, and how many factors it has shown. */
  method: SignInMethod | null;
  factors: number | null;
}

type Issuing = Partial<Pick<CredentialRow, 'name' | 'address' | 'method' | 'factors'>> & {
  secret?: string;
  lifetime?: number;
};

export const digest = (secret: string) => hash('sha256', secret);
const VALID = 'c.hash = $1 AND c.kind = $2 AND (c.expires_at IS NULL OR c.expires_at > $3)';
const keyOf = (app: App, { kind, secret }: Credential) => [
  digest(secret),
  kind,
  timeText(app.clock()),
];

export async function issue(
  app: App,
  transaction: Connection,
  kind: CredentialKind,
  person: string | null,
  {
    secret = `nf_${randomBytes(32).toString('base64url')}`,
    lifetime = LIFETIMES[kind],
    ...columns
  }: Issuing = {},
): Promise<string> {
  const now = app.clock();
  await insertRow(transaction, 'nf_credentials', {
    hash: digest(secret),
    kind,
    person,
    created_at: new Date(now).toISOString(),
    expires_at: lifetime === undefined ? null : new Date(now + lifetime).toISOString(),
    ...columns,
  });
  return secret;
}

const HOLDER = `SELECT ${PERSON_COLUMNS}, c.factors, ${SECOND_FACTOR_POLICY}, ${ACTIVE_REVISION} FROM nf_credentials c JOIN "User" u ON u.id = c.person WHERE ${VALID} AND u.active`;

/**
 * The active person whose credential this is. The same query checks that this process is up to
 * date, and that a session has the second factor that its holder may have come to need since.
 */
export async function holderOf(
  app: App,
  credential: Credential,
  reader: Reader = app.database,
): Promise<Person | undefined> {
  const [cells] = await reader.cells(HOLDER, keyOf(app, credential));
  if (!cells) return undefined;
  const [factors, policy, revision] = cells.slice(-3);
  requireRevision(app, revision);
  const person = toPerson(app, cells);
  return Number(factors) === 1 && bindsPerson(app.model, policy, person) ? undefined : person;
}

/** Undefined unless it is valid. */
export async function findCredential(
  app: App,
  reader: Reader,
  credential: Credential,
): Promise<CredentialRow | undefined> {
  const sql = `SELECT * FROM nf_credentials c WHERE ${VALID}`;
  return (await reader.rows<CredentialRow>(sql, keyOf(app, credential)))[0];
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
