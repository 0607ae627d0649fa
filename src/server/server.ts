import { randomUUID } from 'node:crypto';
import type { AddressInfo, Socket } from 'node:net';
import Fastify, { type FastifyInstance } from 'fastify';
import { refusal } from '../core/errors.ts';
import type { App } from '../engine/context.ts';
import { registerApi } from './http/api.ts';
import { addCommonHeaders, guard } from './http/guards.ts';
import { routesOf } from './http/handlers.ts';
import { registerPages } from './http/pages.ts';
import { asRefusal, LARGEST_BODY, PROBLEM_TYPE, problemOf, sendProblem } from './http/problems.ts';
import { LiveUpdates } from './live.ts';
import { registerMonitoring } from './monitoring.ts';
import { APPLICATION_ROUTES } from './routes/application.ts';
import { DELIVERY_ROUTES } from './routes/deliveries.ts';
import { devHandlers } from './routes/dev.ts';
import { EXPLAIN_HANDLERS } from './routes/explain.ts';
import { FILE_ROUTES } from './routes/files.ts';
import { GUIDANCE_HANDLERS } from './routes/guidance.ts';
import { HANDBOOK_HANDLERS } from './routes/handbook.ts';
import { identityRoutes } from './routes/identity.ts';
import { MCP_HANDLERS } from './routes/mcp.ts';
import { RECORD_HANDLERS } from './routes/records.ts';
import { TRANSFER_ROUTES } from './routes/transfer.ts';
import { publicOrigin, StartFault } from './settings.ts';
import type { Site } from './site.ts';
import { startWorkers } from './workers/workers.ts';

export const DEFAULT_PORT = 3000;
const CLOSE_PATIENCE_MS = 5000;

export interface RunningServer {
  url: string;
  /** Puts another application in place of the site's, with the workers at rest meanwhile. */
  replace(next: () => Promise<App>): Promise<void>;
  /** Has every browser read the application again. */
  reload(): void;
  /** Leaves the database open. */
  close(): Promise<void>;
}

/** For what is not even HTTP, or has more in its address and headers than Node reads. */
function refuseConnection(error: Error & { code?: string }, socket: Socket): void {
  const isTooLong = error.code === 'HPE_HEADER_OVERFLOW';
  const refused = refusal(
    'BAD_REQUEST',
    isTooLong ? 'The address and headers are too long.' : 'This is not a complete HTTP request.',
  );
  const body = JSON.stringify(problemOf(refused));
  if (!socket.writable) return void socket.destroy();
  socket.end(
    `HTTP/1.1 400 Bad Request\r\nConnection: close\r\nX-Content-Type-Options: nosniff\r\nContent-Type: ${PROBLEM_TYPE}\r\nContent-Length: ${body.length}\r\n\r\n${body}`,
  );
}

/** No route has a schema. Unless it is given compilers, Fastify loads its own, which is a tenth of a start. */
function noCompiler(): never {
  throw new Error('Routes read their input through `Call`, and have no schemas.');
}

function build(site: Site): FastifyInstance {
  try {
    return Fastify({
      bodyLimit: LARGEST_BODY,
      requestTimeout: 300_000,
      trustProxy: site.env.TRUSTED_PROXIES || false,
      genReqId: () => randomUUID(),
      return503OnClosing: false,
      schemaController: {
        compilersFactory: { buildValidator: noCompiler, buildSerializer: noCompiler },
      },
      clientErrorHandler: refuseConnection,
      // An address that cannot be routed passes no hook.
      frameworkErrors(error, _, reply) {
        addCommonHeaders(site, reply);
        sendProblem(reply, asRefusal(error, reply));
      },
    });
  } catch (error) {
    throw new StartFault(
      `TRUSTED_PROXIES must list addresses or ranges, between commas: ${(error as Error).message}.`,
    );
  }
}

async function listen(server: FastifyInstance, port: number, host: string): Promise<string> {
  await server.listen({ port, host }).catch((error) => {
    const reason =
      error.code === 'EADDRINUSE' ? 'it is in use. Choose another with --port' : error.message;
    throw Object.assign(new StartFault(`Cannot listen on ${host}, port ${port}: ${reason}.`), {
      code: error.code,
    });
  });
  const name = ['0.0.0.0', '::'].includes(host)
    ? 'localhost'
    : host.includes(':')
      ? `[${host}]`
      : host;
  return `http://${name}:${(server.server.address() as AddressInfo).port}`;
}

export async function startServer(
  site: Site,
  { port = DEFAULT_PORT, host = '127.0.0.1' } = {},
): Promise<RunningServer> {
  const server = build(site);
  const live = new LiveUpdates(site);
  server.addHook('onRequest', (request, reply, done) => {
    addCommonHeaders(site, reply);
    guard(site, request);
    done();
  });
  if (site.dev) server.addHook('onRequest', async () => site.dev?.ready);
  server.setErrorHandler((error, _, reply) => sendProblem(reply, asRefusal(error, reply)));
  await registerMonitoring(server, site, () => live.size);
  const routes = [
    routesOf({ ...RECORD_HANDLERS, ...GUIDANCE_HANDLERS, ...MCP_HANDLERS, ...HANDBOOK_HANDLERS }),
    FILE_ROUTES,
    TRANSFER_ROUTES,
    APPLICATION_ROUTES,
    DELIVERY_ROUTES,
    identityRoutes(site),
    routesOf(live.handlers),
  ];
  registerApi(
    server,
    site,
    [...routes, site.dev ? routesOf({ ...devHandlers(site.dev), ...EXPLAIN_HANDLERS }) : []].flat(),
  );
  registerPages(server);

  const url = await listen(server, port, host).catch((error) => {
    live.close();
    throw error;
  });
  const origin = publicOrigin(site.env) ?? url;
  const served = { origin, explains: site.dev !== undefined };
  Object.assign(site.app, served);
  let stopWorkers = startWorkers(site);
  return {
    url,
    async replace(next) {
      await stopWorkers();
      try {
        site.app = Object.assign(await next(), served);
      } finally {
        live.follow();
        stopWorkers = startWorkers(site);
      }
    },
    reload: () => live.reload(),
    async close() {
      live.close();
      const impatience = setTimeout(() => server.server.closeAllConnections(), CLOSE_PATIENCE_MS);
      const sweeper = setInterval(() => server.server.closeIdleConnections(), 50);
      await Promise.all([server.close(), stopWorkers()]);
      clearTimeout(impatience);
      clearInterval(sweeper);
    },
  };
}
