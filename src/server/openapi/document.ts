import type { Actor } from '../../core/access/actor.ts';
import type { EntityView } from '../../core/api/application.ts';
import type { App } from '../../engine/context.ts';
import { describeEntities } from '../../engine/guidance/describe.ts';
import {
  inputSchema,
  named,
  object,
  pageOf,
  recordSchema,
  type Schema,
  SHARED_SCHEMAS,
  TEXT,
} from './schemas.ts';

const parameter = (place: string, name: string, description: string, schema = TEXT) => ({
  name,
  in: place,
  description,
  schema,
  required: place === 'path',
});

const ID = parameter('path', 'id', "The record's id");
const PAGING = [
  parameter('query', 'limit', 'The size of the page; 50 by default', {
    type: 'integer',
    minimum: 1,
  }),
  parameter('query', 'after', 'The `next` of the page before'),
];
const LISTING = [
  parameter('query', 'where', "An expression, such as `record.state == 'open'`"),
  parameter('query', 'q', 'Words to search for'),
  parameter('query', 'sort', 'Fields, such as `-createdAt`'),
  parameter('query', 'count', 'Also count all matching records', { type: 'boolean' }),
  ...PAGING,
];
const CREATING = [
  parameter('query', 'dryRun', 'Run the write and store nothing', { type: 'boolean' }),
  parameter('header', 'Idempotency-Key', 'A repeat within 24 hours gets the first result'),
];
const CHANGING = [
  ID,
  ...CREATING,
  parameter('header', 'If-Match', 'The quoted version that the write is meant for'),
];

const json = (schema: Schema) => ({ content: { 'application/json': { schema } } });

function operation(
  operationId: string,
  summary: string,
  parameters: object[],
  status: number,
  result?: Schema,
  body?: Schema,
) {
  const problem = {
    description: 'A refusal',
    content: { 'application/problem+json': { schema: named('_Problem') } },
  };
  return {
    operationId,
    summary,
    parameters,
    ...(body && { requestBody: { required: true, ...json(body) } }),
    responses: {
      [status]: { description: summary, ...(result && json(result)) },
      default: problem,
    },
  };
}

/** Each operation with the action that it needs. */
function operationsOf(
  entity: EntityView,
): [action: string, path: string, method: string, operation: object][] {
  const { name, label, plural, fields } = entity;
  const [all, one] = [`/api/records/${name}`, `/api/records/${name}/{id}`];
  const written = entity.can.includes('read')
    ? { anyOf: [named(name), named('_Unreadable')] }
    : named('_Unreadable');
  const creation = inputSchema(
    fields.filter((field) => field.creatable),
    true,
  );
  const change = inputSchema(
    fields.filter((field) => field.updatable),
    false,
  );
  return [
    [
      'read',
      all,
      'get',
      operation(
        `list${name}`,
        `List: ${plural}`,
        LISTING,
        200,
        pageOf(named(name), { count: { type: 'integer' } }),
      ),
    ],
    [
      'create',
      all,
      'post',
      operation(`create${name}`, `Create: ${label}`, CREATING, 201, written, creation),
    ],
    ['read', one, 'get', operation(`read${name}`, `Read: ${label}`, [ID], 200, named(name))],
    [
      'update',
      one,
      'patch',
      operation(`update${name}`, `Update: ${label}`, CHANGING, 200, written, change),
    ],
    ['delete', one, 'delete', operation(`delete${name}`, `Delete: ${label}`, CHANGING, 204)],
    [
      'read',
      `${one}/history`,
      'get',
      operation(
        `history${name}`,
        `History: ${label}`,
        [ID, ...PAGING],
        200,
        pageOf(named('_HistoryItem')),
      ),
    ],
    [
      'comment',
      `${one}/comments`,
      'get',
      operation(
        `listComments_${name}`,
        `Comments: ${label}`,
        [ID, ...PAGING],
        200,
        pageOf(named('_Comment')),
      ),
    ],
    [
      'comment',
      `${one}/comments`,
      'post',
      operation(
        `addComment_${name}`,
        `Comment on: ${label}`,
        [ID],
        201,
        named('_Comment'),
        object({ text: TEXT }),
      ),
    ],
    ...(entity.transitions ?? []).map((transition): [string, string, string, object] => [
      transition.name,
      `${one}/actions/${transition.name}`,
      'post',
      operation(
        `do${name}_${transition.name}`,
        `${transition.label}: ${label}`,
        CHANGING,
        200,
        written,
        inputSchema(transition.input, true),
      ),
    ]),
  ];
}

/** OpenAPI 3.1 for exactly the entities, fields and actions that this actor holds a grant for. */
export function openApiDocument({ model, revision }: App, actor: Actor): object {
  const entities = describeEntities(model, actor);
  const paths: Record<string, object> = {
    '/api/me': { get: operation('me', 'The caller', [], 200, named('_Me')) },
  };
  for (const entity of entities) {
    for (const [action, path, method, described] of operationsOf(entity)) {
      if (entity.can.includes(action))
        paths[path] = { ...paths[path], [method]: { ...described, tags: [entity.name] } };
    }
  }
  const records = entities
    .filter((entity) => entity.can.includes('read'))
    .map((entity) => [entity.name, recordSchema(entity)]);
  return {
    openapi: '3.1.0',
    info: {
      title: model.purpose.name ?? 'Ninefold',
      description: model.purpose.summary,
      version: revision,
    },
    servers: [{ url: '/' }],
    security: actor === 'visitor' ? [] : [{ token: [] }],
    paths,
    components: {
      schemas: { ...Object.fromEntries(records), ...SHARED_SCHEMAS },
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
    },
  };
}
