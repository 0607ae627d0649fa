import { createHmac, hash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { refusal } from '../../core/errors.ts';
import type { Verification } from '../../core/model/endpoint.ts';
import type { Environment } from '../site.ts';
import { webhookSignature } from '../webhook-signature.ts';

const TOLERANCE_SECONDS = 300;

/** The proofs that a request offers, the one that it should offer, and when it says that it was signed. */
type Scheme = (
  secret: string,
  header: (name: string) => string,
  body: Buffer,
) => { offered: string[]; expected: string; signedAt?: string };

const hmac = (secret: string, start: string, body: Buffer) =>
  createHmac('sha256', secret).update(start).update(body).digest('hex');

const SCHEMES: Record<Verification['scheme'], Scheme> = {
  standard(secret, header, body) {
    const signedAt = header('webhook-timestamp');
    const expected = webhookSignature(secret, header('webhook-id'), signedAt, body);
    return { offered: header('webhook-signature').split(' '), expected, signedAt };
  },
  stripe(secret, header, body) {
    const offered = header('stripe-signature')
      .split(',')
      .map((part) => part.trim());
    const signedAt = offered.find((part) => part.startsWith('t='))?.slice(2) ?? '';
    return { offered, expected: `v1=${hmac(secret, `${signedAt}.`, body)}`, signedAt };
  },
  github: (secret, header, body) => ({
    offered: [header('x-hub-signature-256')],
    expected: `sha256=${hmac(secret, '', body)}`,
  }),
  bearer: (secret, header) => ({
    offered: [/^Bearer +(.*?) *$/i.exec(header('authorization'))?.[1] ?? ''],
    expected: secret,
  }),
};

/** Takes as long however much of the two agrees. */
const isSame = (a: string, b: string) =>
  timingSafeEqual(hash('sha256', a, 'buffer'), hash('sha256', b, 'buffer'));

export function requireVerified(
  { scheme, secret: name }: Verification,
  env: Environment,
  { headers, body, now }: { headers: IncomingHttpHeaders; body: Buffer; now: number },
): void {
  const secret = env[name];
  if (!secret) throw refusal('UNAVAILABLE', (m) => m.deliveries.notSet(name));
  const { offered, expected, signedAt } = SCHEMES[scheme](
    secret,
    (it) => String(headers[it] ?? ''),
    body,
  );
  if (!offered.some((it) => isSame(it, expected)))
    throw refusal('UNAUTHENTICATED', (m) => m.deliveries.wrongSignature);
  if (signedAt !== undefined && !(Math.abs(now / 1000 - Number(signedAt)) <= TOLERANCE_SECONDS))
    throw refusal('UNAUTHENTICATED', (m) => m.deliveries.outdatedSignature);
}
