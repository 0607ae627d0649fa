import type { Call, Route } from '../http/call.ts';
import { keyedRequest } from '../http/idempotency.ts';
import { takeFromVisitorWrites } from '../http/rate-limit.ts';
import { requestMail } from '../identity/account-mail.ts';
import * as accounts from '../identity/accounts.ts';
import { answerWith, proofOf, replaceCookie, sessionOf, throttled } from '../identity/entry.ts';
import { signUp, signUpOffer } from '../identity/sign-up.ts';
import type { Site } from '../site.ts';
import { companyRoutes } from './company.ts';
import { PEOPLE_ROUTES } from './people.ts';
import { secondFactorRoutes } from './second-factor.ts';

export const enter = (call: Call, secret: string) => answerWith(call, { secret });

const post = (path: string, handle: Route['handle']): Route => ({ method: 'POST', path, handle });

/** Anyone may get an account by signing up, so being signed in lifts no limit here. */
const mailing = (path: string, purpose: 'reset' | 'signUp'): Route =>
  post(path, async (call) => {
    await takeFromVisitorWrites(call);
    await requestMail(call.app, purpose, call.text('email'), keyedRequest(call));
  });

const ACCOUNT_ROUTES: Route[] = [
  { method: 'GET', path: '/api/me', handle: (call) => call.person() },
  post('/api/session', async (call) => {
    const [email, password] = [call.text('email'), call.text('password')];
    const signIn = () => accounts.signIn(call.app, email, password, call.request.ip);
    return answerWith(call, await throttled(call, email, signIn));
  }),
  { method: 'DELETE', path: '/api/session', handle: (call) => replaceCookie(call) },
  post('/api/setup', async (call) => {
    const { token: _token, password: _password, ...values } = call.body;
    const [token, password] = [call.text('token'), call.text('password')];
    return answerWith(
      call,
      await accounts.setUp(call.app, token, password, values, call.request.ip),
    );
  }),
  post('/api/password', async (call) => {
    const person = call.person();
    const passwords = { current: call.text('current'), password: call.text('password') };
    const proof = proofOf(call, await sessionOf(call));
    const change = () => accounts.changePassword(call.app, person, passwords, proof);
    return answerWith(call, await throttled(call, person, change));
  }),
  mailing('/api/password/forgot', 'reset'),
  post('/api/password/reset', async (call) => {
    const [token, password] = [call.text('token'), call.text('password')];
    return answerWith(
      call,
      await accounts.resetPassword(call.app, token, password, call.request.ip),
    );
  }),
  mailing('/api/sign-up', 'signUp'),
  post('/api/sign-up/offer', (call) => signUpOffer(call.context, call.text('token'))),
  post('/api/sign-up/complete', async (call) => {
    const [name, password] = [call.text('name'), call.text('password')];
    const details = { name, password, role: call.optionalText('role') };
    return answerWith(call, await signUp(call.app, call.text('token'), details, call.request.ip));
  }),
];

/** Checks the site's settings for signing in, too. */
export function identityRoutes(site: Site): Route[] {
  return [...ACCOUNT_ROUTES, ...PEOPLE_ROUTES, ...secondFactorRoutes(site), ...companyRoutes(site)];
}
