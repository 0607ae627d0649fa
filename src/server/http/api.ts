import type { FastifyInstance, FastifyRequest } from 'fastify';
import { type Actor, personOf } from '../../core/access/actor.ts';
import { Refusal, refusal } from '../../core/errors.ts';
import { parseJson } from '../../core/values/json.ts';
import { type App, contextOf } from '../../engine/context.ts';
import { requireCurrent } from '../../engine/revision.ts';
import { type Attempted, reworded } from '../../engine/rewording.ts';
import { credentialOf } from '../identity/cookie.ts';
import { holderOf } from '../identity/credentials.ts';
import { withReasons } from '../routes/explain.ts';
import type { Site } from '../site.ts';
import { Call, type Route } from './call.ts';
import { takeFromLimit, takeFromVisitorWrites } from './rate-limit.ts';
import { nextTurn } from './turn.ts';

const utf8 = new TextDecoder('utf-8', { fatal: true });

function decode(bytes: Buffer): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw refusal('BAD_REQUEST', 'The body is not valid UTF-8.');
  }
}

/** A stale cookie makes a visitor, so that public pages still open; a bad token is an error. */
export async function authenticate(app: App, request: FastifyRequest): Promise<Actor> {
  const credential = credentialOf(request, app.origin);
  const person = credential && (await holderOf(app, credential));
  if (person) return person;
  if (credential?.kind === 'token') throw refusal('UNAUTHENTICATED', 'This token is not valid.');
  await requireCurrent(app);
  return 'visitor';
}

function attemptOf({ request }: Call, { method, path }: Route): Attempted | undefined {
  const { entity } = request.params as { entity?: string };
  const needs = method === 'POST' && path === '/api/records/:entity' ? 'create' : 'read';
  return entity ? { entity, needs } : undefined;
}

export function registerApi(server: FastifyInstance, site: Site, routes: Route[]): void {
  server.removeAllContentTypeParsers();
  server.addContentTypeParser(
    ['application/json', 'application/merge-patch+json'],
    { parseAs: 'buffer' },
    async (_: unknown, bytes: Buffer) =>
      bytes.length === 0 ? undefined : parseJson(decode(bytes)),
  );
  // Left unread: only an upload takes it, once the sender and the size are checked.
  server.addContentTypeParser('application/octet-stream', (_, stream, done) => done(null, stream));

  for (const route of routes) {
    server.route({
      method: route.method,
      url: route.path,
      async handler(request, reply) {
        await nextTurn();
        const { app } = site;
        const context = contextOf(app, await authenticate(app, request));
        const call = new Call(site, context, request, reply);
        request.personId = personOf(context.actor)?.id;
        try {
          const { REQUESTS_PER_MINUTE } = app.model.limits;
          await takeFromLimit(call, request.personId ?? request.ip, REQUESTS_PER_MINUTE);
          if (route.stores && context.actor === 'visitor') await takeFromVisitorWrites(call);
          if (!route.anyQuery) call.allowQuery(route.query ?? []);
          const result = await route.handle(call);
          return result === undefined ? reply.code(204).send() : result;
        } catch (error) {
          // A migration may have renamed a column under the query.
          if (!(error instanceof Refusal)) await requireCurrent(app);
          throw error instanceof Refusal && error.code !== 'UNAVAILABLE'
            ? await reworded(context, await withReasons(call, route, error), attemptOf(call, route))
            : error;
        }
      },
    });
  }
}
