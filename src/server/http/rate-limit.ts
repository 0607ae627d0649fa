import { refusal } from '../../core/errors.ts';
import type { ApiRequest } from './api-request.ts';

/** Counts against a limit per minute that all processes share; 0 is none. Gives a way to take it back. */
export async function takeFromLimit(
  { app, reply }: Pick<ApiRequest, 'app' | 'reply'>,
  key: string,
  limit: number,
): Promise<() => Promise<unknown>> {
  if (limit === 0) return async () => undefined;
  const { count, endsAt } = await app.database.countRate(key, 1);
  if (count <= limit) return () => app.database.countRate(key, -1);
  const seconds = Math.max(1, Math.ceil((endsAt - Date.now()) / 1000));
  reply.header('retry-after', seconds);
  throw refusal('RATE_LIMITED', (m) => m.limits.tooManyRequests(seconds));
}

const FILES_PER_WRITE = 5;

/** A form's attachments have a count of their own, so that they leave room for sending the form. */
export async function takeFromVisitorWrites(
  call: Pick<ApiRequest, 'app' | 'request' | 'reply'>,
  what: true | 'file' = true,
): Promise<void> {
  const writes = call.app.model.limits.VISITOR_WRITES_PER_MINUTE;
  const [counter, limit] =
    what === 'file' ? ['uploads', writes * FILES_PER_WRITE] : ['writes', writes];
  await takeFromLimit(call, `${counter} ${call.request.ip}`, limit);
}
