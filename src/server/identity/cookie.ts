import { parse, serialize } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { refusal } from '../../core/errors.ts';
import { type Credential, LIFETIMES } from './credentials.ts';

/** Browsers share cookies between the ports of a host, so each port has its own name. */
function cookieName(request: FastifyRequest): string {
  return request.port ? `ninefold_${request.port}` : 'ninefold';
}

export function credentialOf(request: FastifyRequest): Credential | undefined {
  const { authorization, cookie } = request.headers;
  if (authorization !== undefined && !/^Basic /i.test(authorization)) {
    const secret = /^Bearer +(\S+) *$/i.exec(authorization)?.[1];
    if (!secret)
      throw refusal('UNAUTHENTICATED', 'Send the token as `Authorization: Bearer TOKEN`.');
    return { kind: 'token', secret };
  }
  const secret = cookie && parse(cookie)[cookieName(request)];
  return secret ? { kind: 'session', secret } : undefined;
}

/** Without a secret, it clears the cookie. */
export function setSessionCookie(reply: FastifyReply, origin: string, secret?: string): void {
  const secure = origin.startsWith('https:') || reply.request.protocol === 'https';
  const maxAge = secret ? LIFETIMES.session / 1000 : 0;
  reply.header(
    'set-cookie',
    serialize(cookieName(reply.request), secret ?? '', {
      httpOnly: true,
      sameSite: 'lax',
      path: '/',
      secure,
      maxAge,
    }),
  );
}
