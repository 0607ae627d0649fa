import { type Actor, isAdministrator, isVisitor, linkOf } from '../../core/access/actor.ts';
import { recordSchema } from '../../core/api/record-schemas.ts';
import type { RouteDefinition } from '../../core/api/route.ts';
import { PROBLEM } from '../../core/api/routes/shapes.ts';
import { BYTES, COMPONENTS, type JsonSchema } from '../../core/api/schema.ts';
import type { App } from '../../engine/context.ts';
import { describeConstants, describeEntities } from '../../engine/guidance/describe.ts';
import { narrowable, type Operation, operationsOf } from './operations.ts';

const content = (schema: JsonSchema, type = 'application/json') => ({
  content: { [type]: { schema } },
});

function described(operation: Operation) {
  const { id, summary, description, entity, parameters, body, result, resultType, accepted } =
    operation;
  const { status = result ? 200 : 204 } = operation;
  const bodyType = body === BYTES ? 'application/octet-stream' : undefined;
  return {
    operationId: id,
    summary,
    description,
    tags: entity && [entity.name],
    parameters,
    ...(body && { requestBody: { required: true, ...content(body, bodyType) } }),
    responses: {
      [status]: {
        description: summary,
        'x-item-schema': operation.streams,
        ...(result && content(result, resultType)),
      },
      ...(accepted && { 202: { description: 'There is another step', ...content(accepted) } }),
      default: { description: 'A refusal', ...content(PROBLEM, 'application/problem+json') },
    },
  };
}

/** OpenAPI 3.1 for exactly the routes, entities, fields and actions that this actor may use. */
export function openApiDocument({ model, revision }: App, actor: Actor): object {
  const entities = describeEntities(model, actor);
  const mayCall = ({ access }: RouteDefinition) =>
    !access || (access === 'person' ? !isVisitor(actor) : isAdministrator(actor));
  const paths: Record<string, object> = {};
  for (const operation of operationsOf(entities, mayCall, describeConstants(model, actor))) {
    const { path, method } = operation;
    paths[path] = {
      ...paths[path],
      [method.toLowerCase()]: described(narrowable(operation, model)),
    };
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
    security: isVisitor(actor) && !linkOf(actor) ? [] : [{ token: [] }],
    paths,
    components: {
      schemas: { ...Object.fromEntries(records), ...COMPONENTS },
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
    },
  };
}
