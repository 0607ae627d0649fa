import { type Access, SECOND_FACTOR_POLICIES } from '../../core/api/identity.ts';
import { refusal } from '../../core/errors.ts';
import { audit, readAudit } from '../../engine/audit.ts';
import { type Context, entityNamed } from '../../engine/context.ts';
import { signOutNews } from '../../engine/news.ts';
import { everyone, personById } from '../../engine/people.ts';
import { getRecord } from '../../engine/read/get.ts';
import { once } from '../../engine/write/idempotency.ts';
import { inWriting } from '../../engine/write/write.ts';
import type { Writing } from '../../engine/write/writing.ts';
import { credentialsTable } from '../../store/tables/credentials.ts';
import { type Call, PAGE_QUERY, type Route } from '../http/call.ts';
import { keyedRequest } from '../http/idempotency.ts';
import { invite } from '../identity/account-mail.ts';
import { passwordLink } from '../identity/accounts.ts';
import { isLinked, unlink } from '../identity/company-accounts.ts';
import { sessionOf } from '../identity/entry.ts';
import { heldWork } from '../identity/held-work.ts';
import { storedPassword } from '../identity/passwords.ts';
import { bindsPerson, needsSecondFactor, readPolicy, storePolicy } from '../identity/policy.ts';
import { removeSecondFactor } from '../identity/second-factor.ts';
import { endSessions, hasSecondFactor } from '../identity/sessions.ts';
import { createTokenOnce, revokeTokens, tokensOf } from '../identity/tokens.ts';

/** Says whose access a request is about, or refuses it. */
type Whose = (call: Call) => Promise<string>;

const own: Whose = async (call) => call.person().id;

const administered: Whose = async (call) => {
  call.requireAdministrator();
  return (await getRecord(call.context, entityNamed(call.app, 'User'), call.id)).id;
};

async function changing(
  call: Call,
  whose: Whose,
  work: (writing: Writing, person: string) => Promise<void>,
): Promise<void> {
  const person = await whose(call);
  return inWriting(call.app, call.person(), (writing) =>
    once(writing, keyedRequest(call), () => work(writing, person)),
  );
}

async function accessOf(context: Context, id: string): Promise<Access> {
  const { reader } = context;
  const person = await personById(context, id);
  return {
    password: (await storedPassword(reader, id)) !== undefined,
    companyAccount: await isLinked(reader, id),
    secondFactor: await hasSecondFactor(reader, id),
    secondFactorRequired: person !== undefined && (await needsSecondFactor(context, person)),
    recoveryCodesLeft: (await credentialsTable.heldBy(reader, id, 'recovery', context.now)).length,
  };
}

async function issueToken(call: Call, whose: Whose) {
  const person = await whose(call);
  return inWriting(call.app, call.person(), (writing) => {
    // A misspelt expiry must not be taken for none.
    const unknown = Object.keys(call.body).find((key) => key !== 'name' && key !== 'expiresInDays');
    if (unknown !== undefined) {
      const message = `A token has \`name\` and \`expiresInDays\`, but no \`${unknown.slice(0, 100)}\`.`;
      throw refusal('BAD_REQUEST', message);
    }
    const name = call.optionalText('name');
    const request = { name, expiresInDays: call.integer('expiresInDays') };
    return createTokenOnce(writing, person, request, keyedRequest(call));
  });
}

/** Or a token could outlive itself through a successor. */
const ownInSession: Whose = async (call) => {
  const id = await own(call);
  if (await sessionOf(call)) return id;
  throw refusal('FORBIDDEN', 'Sign in to do this: a token may not.');
};

const accessRoutes = (base: string, whose: Whose, whoseNewToken = whose): Route[] => [
  {
    method: 'GET',
    path: `${base}/access`,
    handle: async (call) => accessOf(call.context, await whose(call)),
  },
  {
    method: 'GET',
    path: `${base}/tokens`,
    handle: async (call) => ({ items: await tokensOf(call.context, await whose(call)) }),
  },
  { method: 'POST', path: `${base}/tokens`, handle: (call) => issueToken(call, whoseNewToken) },
  {
    method: 'DELETE',
    path: `${base}/tokens`,
    handle: (call) => changing(call, whose, revokeTokens),
  },
  {
    method: 'DELETE',
    path: `${base}/tokens/:token`,
    handle: (call) =>
      changing(call, whose, (writing, person) =>
        revokeTokens(writing, person, call.param('token')),
      ),
  },
];

const administering = (
  method: Route['method'],
  what: string,
  work: (writing: Writing, person: string, call: Call) => Promise<void>,
): Route => ({
  method,
  path: `/api/people/:id/${what}`,
  handle: (call) => changing(call, administered, (writing, person) => work(writing, person, call)),
});

async function changePolicy(call: Call) {
  call.requireAdministrator();
  const [me, wanted] = [call.person(), call.text('secondFactor')];
  const secondFactor = SECOND_FACTOR_POLICIES.find((policy) => policy === wanted);
  if (!secondFactor) {
    const message = `\`secondFactor\` is one of ${SECOND_FACTOR_POLICIES.join(', ')}.`;
    throw refusal('BAD_REQUEST', message, 'secondFactor');
  }
  const { model } = call.app;
  if ((await sessionOf(call))?.factors === 1 && bindsPerson(model, secondFactor, me))
    throw refusal('WRONG_STATE', 'Set up a second factor of your own first.');
  await inWriting(call.app, me, async (writing) => {
    await storePolicy(writing, { secondFactor });
    for (const person of await everyone(writing))
      if (bindsPerson(model, secondFactor, person)) writing.news.add(signOutNews(person.id));
  });
  return { secondFactor };
}

export const PEOPLE_ROUTES: Route[] = [
  ...accessRoutes('/api/me', own, ownInSession),
  ...accessRoutes('/api/people/:id', administered),
  {
    method: 'POST',
    path: '/api/people/:id/password-link',
    handle: async (call) => ({
      url: await passwordLink(call.app, await administered(call), call.person()),
    }),
  },
  {
    method: 'GET',
    path: '/api/people/:id/work',
    handle: async (call) => ({ items: await heldWork(call.app, await administered(call)) }),
  },
  administering('POST', 'invitation', async (writing, id) => {
    const person = await personById(writing, id);
    if (!person) throw refusal('WRONG_STATE', 'This person is not active.');
    await invite(writing, person);
  }),
  administering('DELETE', 'sessions', async (writing, person) => {
    await endSessions(writing, person);
    await audit(writing, 'sessionsEnded', person);
  }),
  administering('DELETE', 'second-factor', async (writing, person, call) => {
    if (person === call.person().id)
      throw refusal('FORBIDDEN', 'Removing your own second factor takes one of its codes.');
    await removeSecondFactor(writing, person);
  }),
  administering('DELETE', 'company-account', unlink),
  {
    method: 'GET',
    path: '/api/audit',
    query: ['person', ...PAGE_QUERY],
    handle(call) {
      call.requireAdministrator();
      return readAudit(call.context, call.query('person'), call.page);
    },
  },
  {
    method: 'GET',
    path: '/api/security',
    handle(call) {
      call.requireAdministrator();
      return readPolicy(call.context);
    },
  },
  { method: 'PATCH', path: '/api/security', handle: changePolicy },
];
