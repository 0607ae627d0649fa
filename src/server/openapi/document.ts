import type { Actor } from '../../core/access/actor.ts';
import type { App } from '../../engine/context.ts';
import { describeEntities } from '../../engine/guidance/describe.ts';
import { fileOperations, transferOperations } from './file-operations.ts';
import { type Operation, recordOperations } from './operations.ts';
import { named, recordSchema, type Schema, SHARED_SCHEMAS } from './schemas.ts';

const JSON_TYPE = 'application/json';

const ME: Operation = {
  id: 'me',
  method: 'get',
  path: '/api/me',
  summary: 'The caller',
  parameters: [],
  status: 200,
  result: named('_Me'),
};

const content = (schema: Schema, types: string[]) => ({
  content: Object.fromEntries(types.map((type) => [type, { schema }])),
});

function described(operation: Operation) {
  const { id, summary, description, parameters, body, status, result } = operation;
  const { bodyType = JSON_TYPE, resultTypes = [JSON_TYPE] } = operation;
  return {
    operationId: id,
    summary,
    description,
    parameters,
    ...(body && { requestBody: { required: true, ...content(body, [bodyType]) } }),
    responses: {
      [status]: { description: summary, ...(result && content(result, resultTypes)) },
      default: {
        description: 'A refusal',
        ...content(named('_Problem'), ['application/problem+json']),
      },
    },
  };
}

/** OpenAPI 3.1 for exactly the entities, fields and actions that this actor holds a grant for. */
export function openApiDocument({ model, revision }: App, actor: Actor): object {
  const entities = describeEntities(model, actor);
  const paths: Record<string, object> = {};
  function add(operations: Operation[], tags?: string[]): void {
    for (const operation of operations) {
      const { path, method } = operation;
      paths[path] = { ...paths[path], [method]: { ...described(operation), tags } };
    }
  }
  add([ME, ...fileOperations(entities)]);
  for (const entity of entities)
    add([...recordOperations(entity), ...transferOperations(entity)], [entity.name]);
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
