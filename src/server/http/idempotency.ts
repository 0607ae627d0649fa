import { linkOf, personOf, withinOf } from '../../core/access/actor.ts';
import { refusal } from '../../core/errors.ts';
import {
  fingerprint,
  type Idempotency,
  type KeyedRequest,
} from '../../engine/write/idempotency.ts';
import type { ApiRequest } from './api-request.ts';

const LONGEST_KEY = 255;
/** The browser's keys are random, so a visitor who changes networks can keep theirs. */
const BROWSER_KEY = /^web-[0-9a-f]{32}$/;

export function idempotencyOf({ request, context }: ApiRequest): Idempotency | undefined {
  const key = request.headers['idempotency-key'];
  if (key === undefined) return undefined;
  if (key.length === 0 || key.length > LONGEST_KEY)
    throw refusal('BAD_REQUEST', (m) => m.requests.keyLength(LONGEST_KEY));
  const visitor = BROWSER_KEY.test(String(key)) ? 'visitor' : `visitor ${request.ip}`;
  const link = linkOf(context.actor);
  const nobody = link ? `link ${link.role} ${link.id}` : visitor;
  return { caller: personOf(context.actor)?.id ?? nobody, key: String(key) };
}

/** The request's key, if it has one. A body of bytes is added to it by `withFileContent`. */
export function keyedRequest(call: ApiRequest): KeyedRequest | undefined {
  const idempotency = idempotencyOf(call);
  if (!idempotency) return undefined;
  const { method, url, body, raw } = call.request;
  const sent = [method, url, body === raw ? null : call.body];
  return { ...idempotency, request: fingerprint(sent.concat(withinOf(call.context.actor) ?? [])) };
}
