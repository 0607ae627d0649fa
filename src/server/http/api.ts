import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { type Actor, isVisitor, personOf } from '../../core/access/actor.ts';
import { SECRET_PREFIX } from '../../core/access/links.ts';
import { Refusal, refusal } from '../../core/errors.ts';
import { hasEditableConstants } from '../../engine/constants/current.ts';
import { type App, contextOf } from '../../engine/context.ts';
import { type Attempted, refusalForCaller } from '../../engine/error-overrides.ts';
import { actorForSecret } from '../../engine/links/secrets.ts';
import { requireCurrent } from '../../engine/revision.ts';
import { callerLeft } from '../../store/database.ts';
import { credentialOf } from '../identity/cookie.ts';
import { holderOf } from '../identity/credentials.ts';
import { withReasons } from '../routes/explain.ts';
import type { Site } from '../site.ts';
import { ApiRequest } from './api-request.ts';
import { ByteAllowance, MEGABYTE } from './byte-allowance.ts';
import { callerOf } from './caller.ts';
import type { Route } from './handlers.ts';
import { acceptBodies, parseBody } from './json-body.ts';
import { takeFromLimit, takeFromVisitorWrites } from './rate-limit.ts';
import { BatchPlaces, nextBatch } from './request-batch.ts';
import { inViewerZone } from './viewer-zone.ts';
import { asRequested } from './within.ts';

/** A stale cookie makes a visitor, so that public pages still open; a bad token is an error. */
export async function authenticate(app: App, request: FastifyRequest): Promise<Actor> {
  const credential = credentialOf(request, app.origin);
  if (credential?.kind === 'token' && credential.secret.startsWith(SECRET_PREFIX)) {
    await requireCurrent(app);
    const holder = await actorForSecret(app, credential.secret);
    if (holder) return asRequested(app, holder, request);
    throw refusal('UNAUTHENTICATED', (m) => m.links.ended);
  }
  const person = credential && (await holderOf(app, credential));
  if (person && hasEditableConstants(app)) await requireCurrent(app);
  if (person) return asRequested(app, person, request);
  if (credential?.kind === 'token') throw refusal('UNAUTHENTICATED', (m) => m.accounts.badToken);
  await requireCurrent(app);
  return asRequested(app, 'visitor', request);
}

function attemptOf({ request }: ApiRequest, { key }: Route): Attempted | undefined {
  const { entity } = request.params as { entity?: string };
  const needs = key === 'POST /api/records/:entity' ? 'create' : 'read';
  return entity ? { entity, needs } : undefined;
}

/** A request with a bad token counts against its address, as a visitor's does. */
async function identify(app: App, reply: FastifyReply): Promise<Actor> {
  try {
    return await authenticate(app, reply.request);
  } catch (error) {
    if (error instanceof Refusal && error.code === 'UNAUTHENTICATED')
      await takeFromLimit({ app, reply }, reply.request.ip, app.model.limits.REQUESTS_PER_MINUTE);
    throw error;
  }
}

export function registerApi(server: FastifyInstance, site: Site, routes: Route[]): void {
  const places = new BatchPlaces();
  const answers = new ByteAllowance(32 * MEGABYTE, (m) => m.limits.unreadAnswers);
  acceptBodies(server);

  for (const route of routes) {
    server.route({
      method: route.method,
      url: route.path,
      async handler(request, reply) {
        await nextBatch();
        const { app } = site;
        app.database.readTogether?.();
        const actor = await identify(app, reply);
        request.personId = personOf(actor)?.id;
        const caller = callerOf(request);
        const context = inViewerZone(
          contextOf(app, actor, app.database.readerFor(caller)),
          request,
        );
        const call = new ApiRequest(site, context, request, reply);
        try {
          await takeFromLimit(call, caller.key, app.model.limits.REQUESTS_PER_MINUTE);
          if (route.stores && isVisitor(actor)) await takeFromVisitorWrites(call, route.stores);
          await places.take(caller.key);
          // A write is carried out even if its caller has left, since they may count on it.
          if (route.method === 'GET' && caller.hasLeft()) throw callerLeft();
          answers.require(caller.key);
          if (Buffer.isBuffer(request.body)) request.body = parseBody(request.body);
          const result = await route.handle(call);
          return result === undefined ? reply.code(204).send() : result;
        } catch (error) {
          // A migration may have renamed a column under the query.
          if (!(error instanceof Refusal)) await requireCurrent(app);
          throw error instanceof Refusal && error.code !== 'UNAVAILABLE' && !route.bySecret
            ? await refusalForCaller(
                context,
                await withReasons(call, route, error),
                attemptOf(call, route),
              )
            : error;
        }
      },
      onSend(request, reply, payload, done) {
        if (typeof payload === 'string') {
          // Only the answer to a read can be withheld: a write has happened by now.
          const count = request.method === 'GET' && reply.statusCode < 400 ? 'take' : 'hold';
          answers[count](callerOf(request).key, payload.length, reply);
        }
        done(null, payload);
      },
    });
  }
}
