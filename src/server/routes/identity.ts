import type { ACCOUNT_ROUTES } from '../../core/api/routes/identity.ts';
import type { Handler, Handlers } from '../http/handlers.ts';
import { keyedRequest } from '../http/idempotency.ts';
import { takeFromVisitorWrites } from '../http/rate-limit.ts';
import { requestMail } from '../identity/account-mail.ts';
import * as accounts from '../identity/accounts.ts';
import { answerWith, proofOf, replaceCookie, sessionOf, throttled } from '../identity/entry.ts';
import { signUp, signUpOffer } from '../identity/sign-up.ts';

/** Anyone may get an account by signing up, so being signed in lifts no limit here. */
const mailing =
  (purpose: 'reset' | 'signUp'): Handler<'POST /api/sign-up'> =>
  async (call, input) => {
    await takeFromVisitorWrites(call);
    await requestMail(call.app, purpose, input.body.email, keyedRequest(call));
  };

export const ACCOUNT_HANDLERS: Handlers<typeof ACCOUNT_ROUTES> = {
  'GET /api/me': (call) => call.person(),
  async 'POST /api/session'(call, { body: { email, password } }) {
    const signIn = () => accounts.signIn(call.app, email, password, call.request.ip);
    return answerWith(call, await throttled(call, email, signIn));
  },
  'DELETE /api/session': (call) => replaceCookie(call),
  async 'POST /api/setup'(call, { body: { token, password, ...values } }) {
    return answerWith(
      call,
      await accounts.setUp(call.app, token, password, values, call.request.ip),
    );
  },
  async 'POST /api/password'(call, { body }) {
    const person = call.person();
    const proof = proofOf(call, await sessionOf(call));
    const change = () => accounts.changePassword(call.app, person, body, proof);
    return answerWith(call, await throttled(call, person, change));
  },
  'POST /api/password/forgot': mailing('reset'),
  async 'POST /api/password/reset'(call, { body: { token, password } }) {
    return answerWith(
      call,
      await accounts.resetPassword(call.app, token, password, call.request.ip),
    );
  },
  'POST /api/password/check': ({ app }, { body }) => accounts.requireUnspent(app, body.token),
  'POST /api/sign-up': mailing('signUp'),
  'POST /api/sign-up/offer': ({ context }, { body }) => signUpOffer(context, body.token),
  async 'POST /api/sign-up/complete'(call, { body: { token, ...details } }) {
    return answerWith(call, await signUp(call.app, token, details, call.request.ip));
  },
};
