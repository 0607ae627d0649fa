import { createHmac } from 'node:crypto';

const BASE64 = /^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;
/** The prefix says that it is base64, so it may do without padding. */
const PREFIXED = /^whsec_([\w+/-]{2,}={0,2})$/;

/** Standard Webhooks: the secret is base64, perhaps after `whsec_`. Any other text is the key as it is. */
export function webhookSignature(
  secret: string,
  id: string,
  timestamp: string,
  body: string | Buffer,
): string {
  const encoded = BASE64.test(secret) ? secret : PREFIXED.exec(secret.trim())?.[1];
  const key = encoded ? Buffer.from(encoded, 'base64') : Buffer.from(secret);
  return `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.`).update(body).digest('base64')}`;
}
