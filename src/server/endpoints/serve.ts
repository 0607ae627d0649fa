import type { FastifyReply, FastifyRequest } from 'fastify';
import { Refusal, refusal } from '../../core/errors.ts';
import type { Endpoint } from '../../core/model/endpoint.ts';
import { matchRoute } from '../../core/model/routes.ts';
import { contextOf } from '../../engine/context.ts';
import { noteUnverified, receive } from '../../engine/endpoints/receive.ts';
import { refusalForCaller } from '../../engine/error-overrides.ts';
import { ByteAllowance, MEGABYTE } from '../http/byte-allowance.ts';
import { LARGEST_BODY } from '../http/problems.ts';
import { takeFromLimit } from '../http/rate-limit.ts';
import type { Site } from '../site.ts';
import { requireVerified } from './verify.ts';

export interface Found {
  endpoint: Endpoint;
  params: Record<string, string>;
}

const bodies = new ByteAllowance(64 * MEGABYTE, (m) => m.limits.largeRequests);

export function findEndpoint({ app }: Site, { url }: FastifyRequest): Found | undefined {
  for (const endpoint of app.model.endpoints ?? []) {
    const params = matchRoute(endpoint.route, url.replace(/\?.*/s, ''));
    if (params) return { endpoint, params };
  }
  return undefined;
}

/** The bytes as they were sent, since those are what is signed. */
async function readBody(reply: FastifyReply, largest: number): Promise<Buffer> {
  const { raw, headers, ip } = reply.request;
  const tooLarge = () => refusal('TOO_LARGE', (m) => m.limits.bodySize(largest / MEGABYTE));
  const announced = Number(
    headers['content-length'] ?? (headers['transfer-encoding'] ? largest : 0),
  );
  if (announced > largest) throw tooLarge();
  bodies.take(ip, announced, reply);
  const parts: Buffer[] = [];
  let size = 0;
  for await (const part of raw.iterator({ destroyOnReturn: false })) {
    size += part.length;
    if (size > largest) throw tooLarge();
    parts.push(part);
  }
  return Buffer.concat(parts);
}

/** Anybody can send a wrong signature, so those count against their address, and one a minute is listed. */
async function verify({ app, env }: Site, reply: FastifyReply, endpoint: Endpoint, body: Buffer) {
  const { headers, ip } = reply.request;
  try {
    if (endpoint.verify) requireVerified(endpoint.verify, env, { headers, body, now: app.clock() });
  } catch (error) {
    await takeFromLimit({ app, reply }, ip, app.model.limits.REQUESTS_PER_MINUTE);
    const { count } = await app.database.countRate(`unverified ${endpoint.route}`, 1);
    if (count === 1 && error instanceof Refusal) await noteUnverified(app, endpoint.route, error);
    throw error;
  }
}

export async function serveEndpoint(
  site: Site,
  reply: FastifyReply,
  { endpoint, params }: Found,
): Promise<FastifyReply> {
  const { app } = site;
  reply.request.endpointRoute = endpoint.route;
  if ('module' in endpoint) {
    const body = await readBody(
      reply,
      Math.max(LARGEST_BODY, app.model.limits.MAX_UPLOAD_MB * MEGABYTE),
    );
    await verify(site, reply, endpoint, body);
    const { serveModule } = await import('./module.ts');
    return serveModule(site, reply, { ...endpoint, params, body });
  }
  if (reply.request.method !== 'POST') return reply.code(405).header('allow', 'POST').send();
  const body = await readBody(reply, LARGEST_BODY);
  await verify(site, reply, endpoint, body);
  await receive(app, endpoint, body.toString()).catch(async (error) => {
    throw error instanceof Refusal
      ? await refusalForCaller(contextOf(app, 'system'), error)
      : error;
  });
  return reply.code(204).send();
}
