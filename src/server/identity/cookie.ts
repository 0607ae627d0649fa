import { parse, serialize } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { refusal } from '../../core/errors.ts';
import { type Credential, LIFETIMES } from './credentials.ts';

const SESSION = 'ninefold';

const isSecure = (request: FastifyRequest, origin: string) =>
  origin.startsWith('https:') || request.protocol === 'https';

/**
 * Browsers share cookies between the ports of a host, so each port has its own name. The prefix
 * keeps a sibling domain or a plain connection from planting one.
 */
function cookieName(request: FastifyRequest, origin: string, base: string): string {
  const prefix = isSecure(request, origin) ? '__Host-' : '';
  return `${prefix}${base}${request.port ? `_${request.port}` : ''}`;
}

export function readCookie(request: FastifyRequest, origin: string, base = SESSION) {
  return parse(request.headers.cookie ?? '')[cookieName(request, origin, base)] || undefined;
}

/** Without a value, it clears the cookie. */
export function writeCookie(
  reply: FastifyReply,
  origin: string,
  value?: string,
  { base = SESSION, lifetime = LIFETIMES.session } = {},
): void {
  reply.header(
    'set-cookie',
    serialize(cookieName(reply.request, origin, base), value ?? '', {
      httpOnly: true,
      sameSite: 'lax',
      path: '/',
      secure: isSecure(reply.request, origin),
      maxAge: value ? lifetime / 1000 : 0,
    }),
  );
}

export function credentialOf(request: FastifyRequest, origin: string): Credential | undefined {
  const { authorization } = request.headers;
  if (authorization !== undefined && !/^Basic /i.test(authorization)) {
    const secret = /^Bearer +(\S+) *$/i.exec(authorization)?.[1];
    if (!secret) throw refusal('UNAUTHENTICATED', (m) => m.accounts.sendBearer);
    return { kind: 'token', secret };
  }
  const secret = readCookie(request, origin);
  return secret ? { kind: 'session', secret } : undefined;
}
