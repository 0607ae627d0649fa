import type { FastifyRequest } from 'fastify';
import { type Actor, narrowedTo } from '../../core/access/actor.ts';
import { hasOrganisations } from '../../core/access/organisations.ts';
import type { App } from '../../engine/context.ts';

/**
 * Narrows an actor to the organisation that the request names. A link or an event stream can send
 * no header, so the query will do as well. Where nothing has `within`, neither means anything.
 */
export function asRequested(app: App, actor: Actor, { headers, query }: FastifyRequest): Actor {
  if (!hasOrganisations(app.model)) return actor;
  const within = (query as { within?: unknown }).within ?? headers['ninefold-within'];
  return within === undefined || within === '' ? actor : narrowedTo(actor, within);
}
