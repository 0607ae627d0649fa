import type { Me } from '../../core/api/application.ts';
import { entityNamed } from '../../engine/context.ts';
import { getRecord } from '../../engine/read/get.ts';
import type { Call, Route } from '../http/call.ts';
import { RateLimiter } from '../http/rate-limit.ts';
import * as accounts from '../identity/accounts.ts';
import { credentialOf, setSessionCookie } from '../identity/cookie.ts';
import { holderOf } from '../identity/credentials.ts';

const FAILURES_PER_ACCOUNT = 10;
const FAILURES_PER_ADDRESS = 60;

export async function enter(call: Call, secret: string): Promise<Me | undefined> {
  setSessionCookie(call.reply, call.app.origin, secret);
  return holderOf(call.app, { kind: 'session', secret });
}

async function administered(call: Call): Promise<string> {
  call.requireAdministrator();
  return (await getRecord(call.context, entityNamed(call.app, 'User'), call.id)).id;
}

export function identityRoutes(): Route[] {
  const limiter = new RateLimiter();
  /** Counts an attempt before it is judged, so that a burst cannot outrun the limit, and forgives a good one. */
  async function attempt(call: Call, account: string, trySecret: () => Promise<string>) {
    const { reply, request } = call;
    const counted = [
      limiter.take(reply, `address ${request.ip}`, FAILURES_PER_ADDRESS),
      limiter.take(reply, `account ${account.trim().toLowerCase()}`, FAILURES_PER_ACCOUNT),
    ];
    const secret = await trySecret();
    for (const forgive of counted) forgive();
    return enter(call, secret);
  }
  const post = (path: string, handle: Route['handle']): Route => ({ method: 'POST', path, handle });
  return [
    { method: 'GET', path: '/api/me', handle: (call) => call.person() },
    post('/api/session', (call) =>
      attempt(call, call.text('email'), () =>
        accounts.signIn(call.app, call.text('email'), call.text('password')),
      ),
    ),
    {
      method: 'DELETE',
      path: '/api/session',
      async handle(call) {
        const credential = credentialOf(call.request);
        if (credential?.kind === 'session' && call.context.actor !== 'visitor')
          await accounts.signOut(call.app, call.person(), credential);
        setSessionCookie(call.reply, call.app.origin);
      },
    },
    post('/api/setup', async (call) => {
      const { token: _token, password: _password, ...values } = call.body;
      return enter(
        call,
        await accounts.setUp(call.app, call.text('token'), call.text('password'), values),
      );
    }),
    post('/api/password', (call) =>
      attempt(call, call.person().email, () =>
        accounts.changePassword(
          call.app,
          call.person(),
          call.text('current'),
          call.text('password'),
        ),
      ),
    ),
    post('/api/password/reset', async (call) =>
      enter(
        call,
        await accounts.resetPassword(call.app, call.text('token'), call.text('password')),
      ),
    ),
    post('/api/people/:id/password-link', async (call) => ({
      url: await accounts.passwordLink(call.app, await administered(call)),
    })),
    post('/api/people/:id/tokens', async (call) => ({
      token: await accounts.issueToken(call.app, await administered(call)),
    })),
    {
      method: 'DELETE',
      path: '/api/people/:id/tokens',
      handle: async (call) => accounts.revokeTokens(call.app, await administered(call)),
    },
  ];
}
