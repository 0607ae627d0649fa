import type { Problem } from '../../core/api/records.ts';
import type { Fault } from '../../core/errors.ts';

/** A refusal by the server, or `OFFLINE` with status 0 when it could not be reached. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    readonly faults: Fault[],
  ) {
    super(faults[0]?.message ?? code);
  }
}

export function plainError(status: number, code: string, message = ''): ApiError {
  return new ApiError(status, code, [{ code, field: null, message }]);
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof ApiError && error.code === code;
}

export function errorFrom(status: number, text: string): ApiError {
  try {
    const { code, detail, errors } = JSON.parse(text) as Partial<Problem>;
    if (code) {
      return errors?.length ? new ApiError(status, code, errors) : plainError(status, code, detail);
    }
  } catch {
    // A proxy in front of the server answers in HTML.
  }
  return plainError(status, status === 413 ? 'TOO_LARGE' : 'UNAVAILABLE');
}

/** Fires `recheck` when an answer suggests that the sign-in may have ended. */
export const signInEvents = new EventTarget();

export function recheckSignIn(status: number): void {
  if ([401, 403, 404].includes(status)) signInEvents.dispatchEvent(new Event('recheck'));
}

export type Query = Record<string, string | number | boolean | null | undefined>;

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => (value ?? '') !== '');
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return given.length ? `${path}?${search}` : path;
}

interface RequestOptions {
  body?: unknown;
  version?: number;
  idempotencyKey?: string;
  signal?: AbortSignal;
}

export async function request<Result>(
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE',
  path: string,
  { body, version, idempotencyKey, signal }: RequestOptions = {},
): Promise<Result> {
  const headers = new Headers({ accept: 'application/json' });
  const payload = method === 'GET' ? undefined : JSON.stringify(body ?? {});
  if (payload) headers.set('content-type', 'application/json');
  if (version !== undefined) headers.set('if-match', `"${version}"`);
  if (idempotencyKey) headers.set('idempotency-key', idempotencyKey);

  let response: Response;
  let text: string;
  try {
    response = await fetch(`/api${path}`, { method, headers, body: payload, signal });
    text = await response.text();
  } catch (error) {
    throw signal?.aborted ? error : plainError(0, 'OFFLINE');
  }
  if (response.ok) return (text ? JSON.parse(text) : null) as Result;
  if (path !== '/app') recheckSignIn(response.status);
  throw errorFrom(response.status, text);
}

export function post<Result>(path: string, body?: unknown): Promise<Result> {
  return request('POST', path, { body });
}

export function recordUrl(entity: string, id?: string): string {
  return id ? `/records/${entity}/${encodeURIComponent(id)}` : `/records/${entity}`;
}

/** `crypto.randomUUID` is missing on plain HTTP. */
export function randomKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
