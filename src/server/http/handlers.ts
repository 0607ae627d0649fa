import { methodAndPath, type RouteDefinition } from '../../core/api/route.ts';
import { type ResultOf, ROUTES, type RouteKey } from '../../core/api/routes.ts';
import type { Call, Route } from './call.ts';
import { type AnyInput, HttpInput, type Input } from './input.ts';

export type Handler<Key extends RouteKey> = (
  call: Call,
  input: Input<Key>,
) => ResultOf<Key> | Promise<ResultOf<Key>>;

/** One handler for each route of a table. */
export type Handlers<Table> = { [Key in keyof Table & RouteKey]: Handler<Key> };

/** A handler, for code that treats all routes alike, and has read the input by its definition. */
export type AnyHandler = (call: Call, input: AnyInput) => unknown;

function sendVersion({ reply }: Call, { params }: AnyInput, record: object): void {
  if ('version' in record) reply.header('etag', `"${record.version}"`);
  if (reply.statusCode === 201 && 'id' in record)
    reply.header('location', `/api/records/${params.entity}/${record.id}`);
}

function routeOf(key: RouteKey, handler: AnyHandler): Route {
  const definition: RouteDefinition = ROUTES[key];
  const { access, query, anyQuery, stores, status, versioned } = definition;
  const [method, path] = methodAndPath(key);
  return {
    method,
    path,
    query: Object.keys(query?.properties ?? {}),
    anyQuery,
    stores,
    async handle(call) {
      if (access === 'person') call.person();
      if (access === 'administrator') call.requireAdministrator();
      const input = new HttpInput(call, definition);
      const result = await handler(call, input);
      if (status === 201) call.reply.code(status);
      if (versioned) sendVersion(call, input, result as object);
      return result;
    },
  };
}

export function routesOf(handlers: Partial<Handlers<typeof ROUTES>>): Route[] {
  return Object.entries(handlers).map(([key, handler]) =>
    routeOf(key as RouteKey, handler as AnyHandler),
  );
}
