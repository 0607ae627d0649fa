import type { Access, SecurityPolicy } from '../../core/api/identity.ts';
import type { PEOPLE_ROUTES } from '../../core/api/routes/people.ts';
import type { BodyOf } from '../../core/api/routes.ts';
import { refusal } from '../../core/errors.ts';
import { audit, readAudit } from '../../engine/audit.ts';
import { signOutEvent } from '../../engine/change-events.ts';
import { type Context, entityNamed } from '../../engine/context.ts';
import { erasePerson } from '../../engine/erasure/person.ts';
import { everyone, personById } from '../../engine/people.ts';
import { getRecord } from '../../engine/read/get.ts';
import { once } from '../../engine/write/idempotency.ts';
import { inWrite } from '../../engine/write/write.ts';
import type { WriteContext } from '../../engine/write/write-context.ts';
import { credentialsTable } from '../../store/tables/credentials.ts';
import type { ApiRequest } from '../http/api-request.ts';
import type { Handlers } from '../http/handlers.ts';
import { keyedRequest } from '../http/idempotency.ts';
import { invite } from '../identity/account-mail.ts';
import { passwordLink } from '../identity/accounts.ts';
import { isLinked, unlink } from '../identity/company-accounts.ts';
import { sessionOf } from '../identity/entry.ts';
import { openAssignments } from '../identity/open-assignments.ts';
import { storedPassword } from '../identity/passwords.ts';
import { bindsPerson, needsSecondFactor, readPolicy, storePolicy } from '../identity/policy.ts';
import { removeSecondFactor } from '../identity/second-factor.ts';
import { endSessions, hasSecondFactor } from '../identity/sessions.ts';
import { createTokenOnce, revokeTokens, tokensOf } from '../identity/tokens.ts';
import { waitingWork } from '../identity/waiting-work.ts';

/** The id of a person whom an administrator's request is about, if they can read that person. */
async function administered({ app, context }: ApiRequest, { id }: { id: string }): Promise<string> {
  return (await getRecord(context, entityNamed(app, 'User'), id)).id;
}

function changing(call: ApiRequest, work: (writing: WriteContext) => Promise<void>): Promise<void> {
  return inWrite(call.app, call.person(), (writing) =>
    once(writing, keyedRequest(call), () => work(writing)),
  );
}

/** A handler for an administrator's change to a person. */
const administering =
  (work: (writing: WriteContext, person: string, call: ApiRequest) => Promise<void>) =>
  async (call: ApiRequest, { params }: { params: { id: string } }) => {
    const person = await administered(call, params);
    await changing(call, (writing) => work(writing, person, call));
  };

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

function issueToken(call: ApiRequest, person: string, request: BodyOf<'POST /api/me/tokens'>) {
  return inWrite(call.app, call.person(), (writing) =>
    createTokenOnce(writing, person, request, keyedRequest(call)),
  );
}

async function changePolicy(call: ApiRequest, { secondFactor }: SecurityPolicy) {
  const [me, { model }] = [call.person(), call.app];
  if ((await sessionOf(call))?.factors === 1 && bindsPerson(model, secondFactor, me))
    throw refusal('WRONG_STATE', (m) => m.accounts.ownFactorFirst);
  await inWrite(call.app, me, async (writing) => {
    await storePolicy(writing, { secondFactor });
    for (const person of await everyone(writing))
      if (bindsPerson(model, secondFactor, person))
        writing.changeEvents.add(signOutEvent(person.id));
  });
  return { secondFactor };
}

export const PEOPLE_HANDLERS: Handlers<typeof PEOPLE_ROUTES> = {
  'GET /api/me/access': (call) => accessOf(call.context, call.person().id),
  'GET /api/me/tokens': async (call) => ({ items: await tokensOf(call.context, call.person().id) }),
  async 'POST /api/me/tokens'(call, input) {
    // Or a token could outlive itself through a successor.
    if (!(await sessionOf(call))) throw refusal('FORBIDDEN', (m) => m.accounts.notByToken);
    return issueToken(call, call.person().id, input.body);
  },
  'DELETE /api/me/tokens': (call) =>
    changing(call, (writing) => revokeTokens(writing, call.person().id)),
  'DELETE /api/me/tokens/:token': (call, { params }) =>
    changing(call, (writing) => revokeTokens(writing, call.person().id, params.token)),
  'GET /api/people/:id/access': async (call, { params }) =>
    accessOf(call.context, await administered(call, params)),
  'GET /api/people/:id/tokens': async (call, { params }) => ({
    items: await tokensOf(call.context, await administered(call, params)),
  }),
  'POST /api/people/:id/tokens': async (call, input) =>
    issueToken(call, await administered(call, input.params), input.body),
  'DELETE /api/people/:id/tokens': administering((writing, person) =>
    revokeTokens(writing, person),
  ),
  async 'DELETE /api/people/:id/tokens/:token'(call, { params }) {
    const person = await administered(call, params);
    await changing(call, (writing) => revokeTokens(writing, person, params.token));
  },
  'POST /api/people/:id/password-link': async (call, { params }) => ({
    url: await passwordLink(call.app, await administered(call, params), call.person()),
  }),
  'POST /api/people/:id/invitation': administering(async (writing, id) => {
    const person = await personById(writing, id);
    if (!person) throw refusal('WRONG_STATE', (m) => m.accounts.inactive);
    await invite(writing, person);
  }),
  'GET /api/people/:id/work': async (call, { params, query }) => {
    const id = await administered(call, params);
    return {
      items: await openAssignments(call.app, id),
      waiting: await waitingWork(call.app, id, query.keeping?.split(',')),
    };
  },
  'DELETE /api/people/:id/sessions': administering(async (writing, person) => {
    await endSessions(writing, person);
    await audit(writing, 'sessionsEnded', person);
  }),
  'DELETE /api/people/:id/second-factor': administering(async (writing, person, call) => {
    if (person === call.person().id) throw refusal('FORBIDDEN', (m) => m.accounts.removalNeedsCode);
    await removeSecondFactor(writing, person);
  }),
  'DELETE /api/people/:id/company-account': administering(unlink),
  'POST /api/people/:id/erasure': administering(erasePerson),
  'GET /api/audit': ({ context }, { query }) => readAudit(context, query.person, query),
  'GET /api/security': ({ context }) => readPolicy(context),
  'PATCH /api/security': (call, { body }) => changePolicy(call, body),
};
