import type { Person } from '../../core/access/actor.ts';
import type { Me } from '../../core/api/application.ts';
import type { SecondStep } from '../../core/api/identity.ts';
import { refusal } from '../../core/errors.ts';
import type { CredentialRow } from '../../store/tables/credentials.ts';
import type { ApiRequest } from '../http/api-request.ts';
import { takeFromLimit } from '../http/rate-limit.ts';
import { normalAddress } from './account-mail.ts';
import { signOut } from './accounts.ts';
import { credentialOf, readCookie, writeCookie } from './cookie.ts';
import { digest, findCredential, holderOf } from './credentials.ts';
import type { Admission, Proof } from './sessions.ts';

// What the routes that sign people in have in common.

const FAILURES_PER_ACCOUNT = 10;
const FAILURES_PER_ADDRESS = 60;

/** Puts a session or a challenge in the cookie, and ends the one that was there. Without one, it signs out. */
export async function replaceCookie(
  { app, request, reply }: ApiRequest,
  secret?: string,
): Promise<void> {
  const earlier = readCookie(request, app.origin);
  if (earlier) await signOut(app, { kind: 'session', secret: earlier });
  writeCookie(reply, app.origin, secret);
}

export async function answerWith(
  call: ApiRequest,
  { secret, step }: Admission,
): Promise<Me | SecondStep> {
  await replaceCookie(call, secret);
  if (step) {
    call.reply.code(202);
    return { step };
  }
  const person = await holderOf(call.app, { kind: 'session', secret });
  // Someone has ended the session, or deactivated the person, in this very moment.
  if (!person) throw refusal('UNAUTHENTICATED', (m) => m.accounts.signIn);
  return person;
}

/**
 * Counts an attempt before it is judged, so that a burst cannot outrun the limit, and forgives a good
 * one. Someone who has shown who they are has a count of their own, which no stranger can use up.
 */
export async function throttled<Result>(
  call: Pick<ApiRequest, 'app' | 'request' | 'reply'>,
  who: string | Person,
  attempt: () => Promise<Result>,
): Promise<Result> {
  const account = typeof who === 'string' ? digest(normalAddress(who)) : who.id;
  const counted = [
    await takeFromLimit(call, `address ${call.request.ip}`, FAILURES_PER_ADDRESS),
    await takeFromLimit(call, `account ${account}`, FAILURES_PER_ACCOUNT),
  ];
  const result = await attempt();
  for (const forgive of counted) await forgive();
  return result;
}

/** The caller's browser session. Undefined for a caller with an API token. */
export async function sessionOf({ app, request }: ApiRequest): Promise<CredentialRow | undefined> {
  const credential = credentialOf(request, app.origin);
  return credential?.kind === 'session' ? findCredential(app, app.database, credential) : undefined;
}

export function proofOf(
  call: ApiRequest,
  earlier: CredentialRow | undefined,
  factors?: number,
): Proof {
  // Only the provider renews a company session.
  const end = earlier?.kind === 'session' && earlier.method === 'company' && earlier.expires_at;
  return {
    method: earlier?.method ?? 'password',
    factors: factors ?? earlier?.factors ?? 1,
    from: call.request.ip,
    until: end ? Date.parse(end) : undefined,
  };
}
