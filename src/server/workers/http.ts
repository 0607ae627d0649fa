import { createHmac } from 'node:crypto';
import { sentences, verbatim } from '../../core/messages/catalogue.ts';
import { variablesIn } from '../../core/model/call-kinds.ts';
import {
  type Attempt,
  attemptFor,
  type HttpPayload,
  type Unsent,
} from '../../engine/calls/delivery.ts';
import type { DeliveryRow } from '../../store/tables/outbox.ts';
import type { Environment } from '../site.ts';
import { basicCredentials, credentialsIn } from './credentials.ts';
import { redact } from './redact.ts';

const LARGEST_REPLY = 1024 * 1024;
const BASE64 = /^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;
/** The prefix says that it is base64, so it may do without padding. */
const PREFIXED = /^whsec_([\w+/-]{2,}={0,2})$/;

/** Standard Webhooks: the secret is base64, perhaps after `whsec_`. Any other text is the key as it is. */
function signature(secret: string, content: string): string {
  const encoded = BASE64.test(secret) ? secret : PREFIXED.exec(secret.trim())?.[1];
  const key = encoded ? Buffer.from(encoded, 'base64') : Buffer.from(secret);
  return `v1,${createHmac('sha256', key).update(content).digest('base64')}`;
}

function headersFor(
  id: string,
  payload: HttpPayload,
  env: Environment,
  fill: (text: Unsent) => string,
): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const secret = payload.sign && env[payload.sign];
  return {
    'user-agent': 'Ninefold',
    ...(payload.body !== null && { 'content-type': 'application/json' }),
    ...Object.fromEntries(
      payload.headers.map(({ name, value }) => [name.toLowerCase(), fill(value)]),
    ),
    'idempotency-key': id,
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    ...(secret && {
      'webhook-signature': signature(secret, `${id}.${timestamp}.${payload.body ?? ''}`),
    }),
  };
}

function retryAfter(header: unknown): number | undefined {
  if (typeof header !== 'string') return undefined;
  const wait = /^\d+$/.test(header.trim())
    ? Number(header) * 1000
    : Date.parse(header) - Date.now();
  return Number.isNaN(wait) ? undefined : wait;
}

/** Undefined for a reply over the cap. */
async function readCapped(body: AsyncIterable<Buffer>): Promise<string | undefined> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const part of body) {
    size += part.length;
    if (size > LARGEST_REPLY) return undefined;
    parts.push(part);
  }
  return Buffer.concat(parts).toString();
}

/** Reasons never quote the URL or an error's message, since either may hold a secret. */
export async function sendHttp(
  delivery: DeliveryRow,
  env: Environment,
  stop: AbortSignal,
): Promise<Attempt> {
  const payload: HttpPayload = JSON.parse(delivery.payload);
  if (payload.fault) return { result: 'failure', reason: verbatim(payload.fault) };
  const names = variablesIn(payload);
  const missing = names.filter((name) => !env[name]);
  if (missing.length > 0)
    return { result: 'retry', reason: (m) => m.deliveries.notSet(missing.join(', ')) };
  const fill = (text: Unsent) =>
    text.map((part) => (typeof part === 'string' ? part : env[part.env])).join('');
  const url = fill(payload.url);
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    return { result: 'retry', reason: (m) => m.deliveries.badUrl };

  const credentials = basicCredentials(new URL(url));
  const secrets = credentialsIn(payload, new URL(url), env);

  const { request } = await import('undici');
  const timeout = AbortSignal.timeout(payload.timeoutMilliseconds);
  try {
    const { method, body } = payload;
    const options = {
      method,
      body,
      headers: {
        ...(credentials && { authorization: `Basic ${credentials}` }),
        ...headersFor(delivery.id, payload, env, fill),
      },
      headersTimeout: 0,
      bodyTimeout: 0,
    };
    const response = await request(url, { ...options, signal: AbortSignal.any([timeout, stop]) });
    const text = await readCapped(response.body);
    const attempt = attemptFor(response.statusCode, text && redact(text, secrets));
    const reason =
      text === undefined
        ? sentences(attempt.reason, (m) => m.deliveries.replyTooLarge)
        : attempt.reason;
    return {
      ...attempt,
      reason,
      retryAfterMilliseconds: retryAfter(response.headers['retry-after']),
    };
  } catch (error) {
    if (timeout.aborted)
      return { result: 'retry', reason: (m) => m.deliveries.noAnswer(payload.timeoutMilliseconds) };
    return {
      result: 'retry',
      reason: (m) => m.deliveries.unreachable((error as { code?: string }).code ?? 'network error'),
    };
  }
}
