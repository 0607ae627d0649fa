import { AsyncLocalStorage } from 'node:async_hooks';
import { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Actor, isVisitor, personOf } from '../../core/access/actor.ts';
import { Refusal, refusal } from '../../core/errors.ts';
import type { Endpoint } from '../../core/model/endpoint.ts';
import { type Client, clientFor } from '../../engine/client.ts';
import type { App } from '../../engine/context.ts';
import { inSharedTransaction } from '../../engine/shared-transaction.ts';
import { authenticate } from '../http/api.ts';
import { isCrossSite } from '../http/guards.ts';
import { takeFromLimit, takeFromVisitorWrites } from '../http/rate-limit.ts';
import { loadFunction } from '../modules.ts';
import type { Site } from '../site.ts';
import { type Accounts, accountsFor } from './accounts.ts';

export interface EndpointContext {
  /** The route's parameters. `*` is the rest of the path. */
  params: Record<string, string>;
  /** Acts as whoever sent the request: by their cookie, token or link, or else as a visitor. */
  caller: Client;
  system: Client;
  /** The clients and `accounts` share one transaction while `work` runs. It may be run several times. */
  transaction<Result>(
    work: (clients: Pick<EndpointContext, 'caller' | 'system'>) => Promise<Result>,
  ): Promise<Result>;
  accounts: Accounts;
}

/** What the module of an endpoint exports by default. */
export type EndpointFunction = (
  request: Request,
  context: EndpointContext,
) => Response | Promise<Response>;

const PATIENCE_SECONDS = 60;
/** On SQLite every other write waits for a transaction. */
const TRANSACTION_SECONDS = 10;
const WRITES: (keyof Client)[] = ['create', 'update', 'delete', 'do', 'comment', 'upload'];

async function inTime<Result>(
  seconds: number,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  const finished = new AbortController();
  const tooLate = async (): Promise<never> => {
    await setTimeout(seconds * 1000, undefined, { signal: finished.signal });
    throw refusal('UNAVAILABLE', (m) => m.limits.tookTooLong(seconds));
  };
  try {
    return await Promise.race([work(), tooLate()]);
  } finally {
    finished.abort();
  }
}

/** A client that is made anew for each call, so that it joins whichever transaction is open then. */
function lateClient(
  make: () => Client,
  beforeWrite?: (method: keyof Client) => Promise<void>,
): Client {
  const methods = (Object.keys(make()) as (keyof Client)[]).map((name) => [
    name,
    async (...given: unknown[]) => {
      if (WRITES.includes(name)) await beforeWrite?.(name);
      return Reflect.apply(make()[name], undefined, given);
    },
  ]);
  return {
    ...Object.fromEntries(methods),
    within: (id) => lateClient(() => make().within(id), beforeWrite),
  };
}

/** A module may have a scheme of its own for `Authorization`, and its sender is then a visitor. */
async function callerOf(
  app: App,
  request: FastifyRequest,
  isVerified: boolean,
): Promise<Actor | Refusal> {
  const { authorization } = request.headers;
  if (isVerified || (authorization && !/^(Bearer|Basic) /i.test(authorization))) return 'visitor';
  return authenticate(app, request).catch((error) => {
    if (error instanceof Refusal && error.code === 'UNAUTHENTICATED') return error;
    throw error;
  });
}

async function contextFor(
  site: Site,
  reply: FastifyReply,
  { verify }: Endpoint,
): Promise<Omit<EndpointContext, 'params'>> {
  const { app } = site;
  const { request } = reply;
  const found = await callerOf(app, request, verify !== undefined);
  const person = found instanceof Refusal ? undefined : personOf(found);
  request.personId = person?.id;
  const call = { app, request, reply };
  if (!verify)
    await takeFromLimit(call, person?.id ?? request.ip, app.model.limits.REQUESTS_PER_MINUTE);
  const mayBeForged =
    person && !/^Bearer /i.test(request.headers.authorization ?? '') && isCrossSite(request, site);
  const forged = () => refusal('FORBIDDEN', (m) => m.requests.crossSite);
  if (mayBeForged && !['GET', 'HEAD', 'OPTIONS'].includes(request.method)) throw forged();

  const open = new AsyncLocalStorage<App>();
  const current = () => open.getStore() ?? app;
  const actor = () => (found instanceof Refusal ? Promise.reject(found) : found);
  async function beforeWrite(method: keyof Client): Promise<void> {
    if (mayBeForged) throw forged();
    if (isVisitor(await actor()))
      await takeFromVisitorWrites(call, method === 'upload' ? 'file' : true);
  }
  const clients = {
    caller: lateClient(() => clientFor(current(), actor), beforeWrite),
    system: lateClient(() => clientFor(current(), () => 'system')),
  };
  return {
    ...clients,
    transaction: (work) =>
      inSharedTransaction(current(), (shared) =>
        inTime(TRANSACTION_SECONDS, () => open.run(shared, () => work(clients))),
      ),
    accounts: accountsFor({ request, reply, env: site.env, current }, (holder) =>
      lateClient(() => clientFor(current(), holder)),
    ),
  };
}

function fetchRequestOf(
  { app }: Site,
  { method, url, raw }: FastifyRequest,
  body: Buffer,
): Request {
  const headers = new Headers();
  for (const [name, values] of Object.entries(raw.headersDistinct))
    for (const value of values ?? []) headers.append(name, value);
  const hasBody = method !== 'GET' && method !== 'HEAD';
  return new Request(app.origin + url, {
    method,
    headers,
    body: hasBody ? new Uint8Array(body) : undefined,
  });
}

export async function serveModule(
  site: Site,
  reply: FastifyReply,
  {
    params,
    body,
    ...endpoint
  }: Extract<Endpoint, { module: string }> & { params: Record<string, string>; body: Buffer },
): Promise<FastifyReply> {
  const context = { ...(await contextFor(site, reply, endpoint)), params };
  const answer = await loadFunction<EndpointFunction>(site, endpoint.module, 'default');
  const response = await inTime(PATIENCE_SECONDS, () =>
    answer(fetchRequestOf(site, reply.request, body), context),
  );
  if (!(response instanceof Response)) throw new Error(`${endpoint.module} gave no Response`);
  // Unless the module says otherwise, a page that it sends runs no script in the application's origin.
  reply.code(response.status).header('content-security-policy', "default-src 'none'; sandbox");
  for (const [name, value] of response.headers) reply.header(name, value);
  return reply.send(response.body && Readable.fromWeb(response.body as never));
}
