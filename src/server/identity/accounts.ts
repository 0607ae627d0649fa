import type { Person } from '../../core/access/actor.ts';
import { invalid, refusal } from '../../core/errors.ts';
import { type App, type Context, contextOf, entityNamed } from '../../engine/context.ts';
import { signOutNews } from '../../engine/news.ts';
import { peopleWithRole, personByEmail } from '../../engine/people.ts';
import { transact } from '../../engine/revision.ts';
import { inWriting, perform } from '../../engine/write/write.ts';
import type { Writing } from '../../engine/write/writing.ts';
import { type Credential, holderOf, issue, isValid, revoke, revokeAll } from './credentials.ts';
import { hashPassword, isPasswordOf, storePassword } from './passwords.ts';

// Whatever signs a person in gives the secret of their new session.

const spentLink = () =>
  refusal('UNAUTHENTICATED', 'This link has expired or has already been used.');

export async function needsSetup(context: Context): Promise<boolean> {
  return (await peopleWithRole(context, 'admin')).length === 0;
}

export function startSession(app: App, person: string): Promise<string> {
  return transact(app, (transaction) => issue(app, transaction, 'session', person));
}

export async function signIn(app: App, email: string, password: string): Promise<string> {
  const person = await personByEmail(contextOf(app, 'system'), email);
  if ((await isPasswordOf(app, person?.id, password)) && person)
    return startSession(app, person.id);
  throw refusal('UNAUTHENTICATED', 'That email address and password do not match.');
}

export function signOut(app: App, person: Person, session: Credential): Promise<void> {
  return inWriting(app, person, async ({ transaction, news }) => {
    await revoke(transaction, session);
    news.add(signOutNews(person.id));
  });
}

/** A new password ends every earlier session and link. */
async function replacePassword(
  { app, transaction, news }: Writing,
  person: string,
  hash: string,
): Promise<string> {
  await storePassword(transaction, person, hash);
  await revokeAll(transaction, 'session', person);
  await revokeAll(transaction, 'password', person);
  news.add(signOutNews(person));
  return issue(app, transaction, 'session', person);
}

export async function changePassword(
  app: App,
  person: Person,
  current: string,
  password: string,
): Promise<string> {
  if (!(await isPasswordOf(app, person.id, current))) {
    throw invalid([
      { code: 'INVALID', field: 'current', message: 'This is not your present password.' },
    ]);
  }
  const hash = await hashPassword(password);
  return inWriting(app, person, (writing) => replacePassword(writing, person.id, hash));
}

export function passwordLink(app: App, person: string): Promise<string> {
  return transact(app, async (transaction) => {
    await revokeAll(transaction, 'password', person);
    return `${app.origin}/_/password#${await issue(app, transaction, 'password', person)}`;
  });
}

export async function resetPassword(app: App, secret: string, password: string): Promise<string> {
  const link: Credential = { kind: 'password', secret };
  const person = await holderOf(app, link);
  if (!person) throw spentLink();
  const hash = await hashPassword(password);
  return inWriting(app, person, async (writing) => {
    if (!(await isValid(app, writing.transaction, link))) throw spentLink();
    return replacePassword(writing, person.id, hash);
  });
}

/** Undefined once there is an administrator. The secret is in the fragment, which no server logs. */
export function setupLink(app: App): Promise<string | undefined> {
  return inWriting(app, 'system', async (writing) =>
    (await needsSetup(writing))
      ? `${app.origin}/_/setup#${await issue(app, writing.transaction, 'setup', null)}`
      : undefined,
  );
}

export async function setUp(
  app: App,
  secret: string,
  password: string,
  values: Record<string, unknown>,
): Promise<string> {
  const link: Credential = { kind: 'setup', secret };
  if (!(await isValid(app, app.database, link))) throw spentLink();
  const hash = await hashPassword(password);
  return inWriting(app, 'system', async (writing) => {
    if (!(await isValid(app, writing.transaction, link)) || !(await needsSetup(writing)))
      throw spentLink();
    await revokeAll(writing.transaction, 'setup', null);
    const id = await perform(writing, {
      action: 'create',
      entity: entityNamed(app, 'User'),
      values: { ...values, roles: ['admin'] },
    });
    return replacePassword(writing, id, hash);
  });
}

export function issueToken(app: App, person: string): Promise<string> {
  return transact(app, (transaction) => issue(app, transaction, 'token', person));
}

export function revokeTokens(app: App, person: string): Promise<void> {
  return inWriting(app, 'system', async ({ transaction, news }) => {
    await revokeAll(transaction, 'token', person);
    news.add(signOutNews(person));
  });
}
