import { hash, randomBytes } from 'node:crypto';
import type { Person } from '../../core/access/actor.ts';
import { memberRolesOf } from '../../core/access/membership.ts';
import { DAY } from '../../core/values/duration.ts';
import { timeText } from '../../core/values/time.ts';
import { withMemberRoles } from '../../engine/access/member-roles.ts';
import { type App, contextOf } from '../../engine/context.ts';
import { PERSON_COLUMNS, toPerson } from '../../engine/people.ts';
import { requireRevision } from '../../engine/revision.ts';
import type { Connection, Reader } from '../../store/database.ts';
import {
  type CredentialKey,
  type CredentialKind,
  type CredentialRow,
  credentialsTable,
} from '../../store/tables/credentials.ts';
import { ACTIVE_REVISION } from '../../store/tables/meta.ts';
import { bindsPerson, SECOND_FACTOR_POLICY } from './policy.ts';

// Sessions, API tokens, one-time links and recovery codes are all random secrets, of which only a
// hash is kept.

export const HOUR = DAY / 24;

export const LIFETIMES = {
  session: 30 * DAY,
  challenge: HOUR / 4,
  token: undefined,
  calendar: undefined,
  recovery: undefined,
  password: 3 * DAY,
  signUp: DAY,
  setup: DAY,
} satisfies Record<CredentialKind, number | undefined>;

export interface Credential {
  kind: CredentialKind;
  secret: string;
}

type Issuing = Partial<Pick<CredentialRow, 'name' | 'address' | 'method' | 'factors'>> & {
  secret?: string;
  lifetime?: number;
};

export const digest = (secret: string) => hash('sha256', secret);
const keyOf = (app: App, { kind, secret }: Credential): CredentialKey => [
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
  await credentialsTable.insert(transaction, {
    hash: digest(secret),
    kind,
    person,
    created_at: new Date(now).toISOString(),
    expires_at: lifetime === undefined ? null : new Date(now + lifetime).toISOString(),
    ...columns,
  });
  return secret;
}

const findHolder = credentialsTable.holderLookup(
  `${PERSON_COLUMNS}, ${SECOND_FACTOR_POLICY}, ${ACTIVE_REVISION}`,
);

/**
 * The active person whose credential this is. The same query checks that this process is up to
 * date, and that a session has the second factor that its holder may have come to need since.
 */
export async function holderOf(
  app: App,
  credential: Credential,
  reader: Reader = app.database,
): Promise<Person | undefined> {
  const [cells] = await findHolder(reader, keyOf(app, credential));
  if (!cells) return undefined;
  const [policy, revision, factors] = cells.slice(-3);
  requireRevision(app, revision);
  const person = toPerson(app, cells);
  if (Number(factors) === 1 && bindsPerson(app.model, policy, person)) return undefined;
  if (memberRolesOf(app.model).length === 0) return person;
  return (await withMemberRoles(contextOf(app, 'system', reader), [person]))[0];
}

/** Undefined unless it is valid. */
export function findCredential(
  app: App,
  reader: Reader,
  credential: Credential,
): Promise<CredentialRow | undefined> {
  return credentialsTable.valid(reader, keyOf(app, credential));
}

export async function revoke(transaction: Connection, { secret }: Credential): Promise<void> {
  await credentialsTable.remove(transaction, digest(secret));
}
