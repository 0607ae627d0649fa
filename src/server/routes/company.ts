import type { CompanyFault } from '../../core/api/identity.ts';
import type { COMPANY_ROUTES } from '../../core/api/routes/identity.ts';
import type { QueryOf } from '../../core/api/routes.ts';
import { isBusinessError } from '../../engine/write/write-context.ts';
import type { ApiRequest } from '../http/api-request.ts';
import type { Handlers } from '../http/handlers.ts';
import { signInFromCompany } from '../identity/company-accounts.ts';
import { CompanyProvider, type Departure } from '../identity/company-provider.ts';
import { companySettings } from '../identity/company-settings.ts';
import { readCookie, writeCookie } from '../identity/cookie.ts';
import { replaceCookie } from '../identity/entry.ts';
import { logError } from '../log.ts';
import type { Site } from '../site.ts';

const CALLBACK = '/api/oidc/callback';
/** The browser carries the flow's state, so any process can finish what another began. */
const COOKIE = { base: 'ninefold_oidc', lifetime: 600_000 };

/** A path of this site: not `//host`, and nothing that could break a header or overfill a cookie. */
const localPath = (path = '') => (/^\/(?![/\\])[!-~]{0,1000}$/.test(path) ? path : '/');

function departureOf({ request, app }: ApiRequest): (Departure & { next: string }) | undefined {
  const kept = readCookie(request, app.origin, COOKIE.base) ?? '';
  const [state, nonce, verifier, next] = kept.split(' ');
  return state && nonce && verifier ? { state, nonce, verifier, next: localPath(next) } : undefined;
}

const goTo = ({ reply, app }: ApiRequest, path: string) => reply.redirect(app.origin + path, 303);

const turnBack = (call: ApiRequest, fault: CompanyFault, next = '/') =>
  goTo(call, `/_/sign-in?${new URLSearchParams({ fault, next })}`);

function logFault({ request }: ApiRequest, error: unknown): undefined {
  // The provider's own code, such as `invalid_client`, is what tells the operator what to mend.
  const { error: answer, cause } = error as { error?: string; cause?: unknown };
  const reason = answer ?? (cause instanceof Error ? cause.message : undefined);
  logError('A company sign-in failed', error, { request: request.id, reason });
  return undefined;
}

async function start(call: ApiRequest, provider: CompanyProvider, next: string) {
  const { app, reply } = call;
  const way = await provider.depart(app.origin + CALLBACK).catch((error) => logFault(call, error));
  if (!way) return turnBack(call, 'unavailable', next);
  const { state, nonce, verifier } = way.departure;
  writeCookie(reply, app.origin, [state, nonce, verifier, next].join(' '), COOKIE);
  return reply.redirect(way.url, 303);
}

async function finish(
  call: ApiRequest,
  provider: CompanyProvider,
  query: QueryOf<'GET /api/oidc/callback'>,
) {
  const { app, reply, request } = call;
  const departure = departureOf(call);
  if (!departure || departure.state !== query.state) return turnBack(call, 'expired');
  const { next } = departure;
  writeCookie(reply, app.origin, undefined, COOKIE);
  if (query.error === 'access_denied') return turnBack(call, 'denied', next);
  const returnedTo = new URL(CALLBACK + request.url.slice(request.url.indexOf('?')), app.origin);
  const identity = await provider
    .identify(returnedTo, departure)
    .catch((error) => logFault(call, error));
  if (!identity) return turnBack(call, 'unavailable', next);
  const outcome = await signInFromCompany(app, provider.settings, identity, request.ip).catch(
    // A rule or a required field of User may stand in the way.
    (error) =>
      isBusinessError(error) ? (logFault(call, error) ?? 'noAccess') : Promise.reject(error),
  );
  if (typeof outcome === 'string') return turnBack(call, outcome, next);
  await replaceCookie(call, outcome.secret);
  return goTo(call, outcome.step ? `/_/second-factor?${new URLSearchParams({ next })}` : next);
}

/** Nothing, unless a provider is set up. */
export function companyHandlers({
  env,
  app,
  dev,
}: Site): Handlers<typeof COMPANY_ROUTES> | undefined {
  const settings = dev ? undefined : companySettings(env, app.model);
  if (!settings) return undefined;
  const provider = new CompanyProvider(settings);
  return {
    'GET /api/oidc/start': async (call, { query }) =>
      void (await start(call, provider, localPath(query.next))),
    'GET /api/oidc/callback': async (call, { query }) => void (await finish(call, provider, query)),
  };
}
