import { personOf } from '../../core/access/actor.ts';
import { refusal } from '../../core/errors.ts';
import type { Idempotency } from '../../engine/write/idempotency.ts';
import type { Call } from './call.ts';

const LONGEST_KEY = 255;

export function idempotencyOf({ request, context }: Call): Idempotency | undefined {
  const key = request.headers['idempotency-key'];
  if (key === undefined) return undefined;
  if (key.length === 0 || key.length > LONGEST_KEY)
    throw refusal('BAD_REQUEST', `An Idempotency-Key has 1 to ${LONGEST_KEY} characters.`);
  return { caller: personOf(context.actor)?.id ?? `visitor ${request.ip}`, key: String(key) };
}
