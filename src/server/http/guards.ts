import type { FastifyReply, FastifyRequest } from 'fastify';
import { refusal } from '../../core/errors.ts';
import type { Site } from '../site.ts';

const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

/** `framers` are the origins that may show the page in a frame. */
export const pagePolicy = (framers = ["'none'"]) =>
  `default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors ${framers.join(' ')}`;

/** Browsers say where a request comes from; other clients carry no cookie that could be abused. */
export function isCrossSite({ headers, host }: FastifyRequest, site: Site): boolean {
  const relation = headers['sec-fetch-site'];
  if (relation) return relation !== 'same-origin' && relation !== 'none';
  const { origin } = headers;
  return (
    origin !== undefined &&
    origin !== site.app.origin &&
    origin.replace(/^https?:\/\//, '') !== host
  );
}

export function addCommonHeaders(site: Site, reply: FastifyReply): void {
  reply.headers({
    'x-request-id': reply.request.id,
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'same-origin',
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-resource-policy': 'same-origin',
    'cache-control': 'no-store',
  });
  if (site.app.origin.startsWith('https:'))
    reply.header('strict-transport-security', 'max-age=31536000');
}

/** An endpoint has its own defence against forged requests, and may answer other origins. */
export function guard(site: Site, request: FastifyRequest, isEndpoint = false): void {
  // A foreign name that resolves to this machine must not reach the switch between people.
  const { host = '', origin = `http://${host}` } = request.headers;
  if (site.dev && (!LOOPBACK.test(host) || (!isEndpoint && origin !== `http://${host}`)))
    throw refusal('FORBIDDEN', (m) => m.requests.devIsLocal);
  if (
    !isEndpoint &&
    request.method !== 'GET' &&
    request.method !== 'HEAD' &&
    isCrossSite(request, site)
  ) {
    throw refusal('FORBIDDEN', (m) => m.requests.crossSite);
  }
}
