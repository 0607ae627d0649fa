import type { Method } from '../../core/api/route.ts';
import type {
  BodyOf,
  EventOf,
  ParamsOf,
  QueryOf,
  ResultOf,
  RouteKey,
} from '../../core/api/routes.ts';

// Requests are typed by the definitions of the server's routes. A route's key holds its method and
// its path, so nothing but types is needed of those definitions.

declare const RESULT: unique symbol;

/** A request that is yet to be sent. It is plain data, so a draft or a cache key can hold it. */
export interface RouteRequest<Result = unknown> {
  route: RouteKey;
  method: Method;
  /** With its query. */
  path: string;
  body?: unknown;
  /** For a write: the version of the record that the person has seen. */
  version?: number;
  /** Exists for the compiler alone. */
  readonly [RESULT]?: Result;
}

export type Query = Record<string, string | number | boolean | null | undefined>;

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => (value ?? '') !== '');
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return given.length ? `${path}${path.includes('?') ? '&' : '?'}${search}` : path;
}

/** The query of a route, in which null too leaves a parameter out. */
export type QueryFor<Key extends RouteKey> = {
  [Name in keyof QueryOf<Key>]: QueryOf<Key>[Name] | null;
};

/** The parameters of the path by their names, `query`, and `body` if it has one. */
type Parts<Key extends RouteKey> = ParamsOf<Key> & {
  query?: QueryFor<Key>;
  version?: number;
} & (undefined extends BodyOf<Key> ? { body?: undefined } : { body: BodyOf<Key> });

/** An answer without a body is null. */
// biome-ignore lint/suspicious/noConfusingVoidType: a route without a result gives void
type Answer<Key extends RouteKey> = [ResultOf<Key>] extends [void] ? null : ResultOf<Key>;

/** Describes a request, as `request('GET /api/records/:entity/:id', { entity, id })`. */
export function request<Key extends RouteKey>(
  route: Key,
  ...[parts]: object extends Parts<Key> ? [Parts<Key>?] : [Parts<Key>]
): RouteRequest<Answer<Key>>;
export function request(
  route: RouteKey,
  {
    query,
    body,
    version,
    ...params
  }: { query?: Query; version?: number; [name: string]: unknown } = {},
): RouteRequest {
  const [method, pattern] = route.split(' ') as [Method, string];
  const path = pattern.replace(/:(\w+)/g, (_, name) => encodeURIComponent(String(params[name])));
  return { route, method, path: withQuery(path, query), body, version };
}

// The compiler holds the server's handlers to the same definitions, so these two take JSON on trust.

export function parseAnswer<Result>(_to: RouteRequest<Result>, text: string): Result {
  return JSON.parse(text || 'null');
}

export function parseEvent<Key extends RouteKey>(_of: Key, text: string): EventOf<Key> {
  return JSON.parse(text);
}
