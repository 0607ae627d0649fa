import type { FastifyInstance } from 'fastify';
import { Budget, metered } from '../../core/budget.ts';
import { refusal } from '../../core/errors.ts';
import { parseJson } from '../../core/values/json.ts';
import type { Value } from '../../core/values/value.ts';
import { ByteAllowance, MEGABYTE } from './byte-allowance.ts';
import { LARGEST_BODY } from './problems.ts';

/** A number costs one step, and one with hundreds of digits far more. */
const PARSING_STEPS = 250_000;
/** What a body of unknown length counts as. Most are small, and some clients never give a length. */
const UNANNOUNCED = LARGEST_BODY / 16;
const utf8 = new TextDecoder('utf-8', { fatal: true });

function decode(bytes: Buffer): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw refusal('BAD_REQUEST', (m) => m.requests.notUtf8);
  }
}

export function parseBody(bytes: Buffer): Value | undefined {
  const budget = new Budget(PARSING_STEPS, () =>
    refusal('TOO_LARGE', (m) => m.limits.numbersInBody),
  );
  return bytes.length === 0 ? undefined : metered(budget, () => parseJson(decode(bytes)));
}

/** A JSON body is kept as bytes, so that a caller who is turned away costs no parsing. */
export function acceptBodies(server: FastifyInstance): void {
  // By address, since a body arrives before its sender is known.
  const bodies = new ByteAllowance(16 * MEGABYTE, (m) => m.limits.largeRequests);
  server.addHook('preParsing', (request, reply, payload, done) => {
    const {
      'content-type': type = '',
      'content-length': length,
      'transfer-encoding': chunked,
    } = request.headers;
    if (/json/i.test(type) && request.method !== 'GET')
      bodies.take(
        request.ip,
        Math.min(Number(length ?? (chunked ? UNANNOUNCED : 0)), LARGEST_BODY),
        reply,
      );
    done(null, payload);
  });
  server.removeAllContentTypeParsers();
  server.addContentTypeParser(
    ['application/json', 'application/merge-patch+json'],
    { parseAs: 'buffer' },
    (_, bytes, done) => done(null, bytes),
  );
  // Left unread: only an upload takes it, once the sender and the size are checked.
  server.addContentTypeParser('application/octet-stream', (_, stream, done) => done(null, stream));
}
