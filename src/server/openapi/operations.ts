import { hasOrganisations } from '../../core/access/organisations.ts';
import type { ConstantView, EntityView, TransitionView } from '../../core/api/application.ts';
import {
  type Method,
  methodAndPath,
  type RequestHeader,
  type RouteDefinition,
} from '../../core/api/route.ts';
import { PUBLIC_ROUTES, type RouteKey } from '../../core/api/routes.ts';
import { type JsonSchema, TEXT } from '../../core/api/schema.ts';
import type { Model } from '../../core/model/model.ts';

export interface Parameter {
  name: string;
  in: 'path' | 'query' | 'header';
  description?: string;
  schema: JsonSchema;
  required: boolean;
}

/** A route with its entity and transition filled in. OpenAPI and the MCP tools are made of these. */
export interface Operation extends RouteDefinition {
  key: RouteKey;
  method: Method;
  /** With its other parameters as `{id}`. */
  path: string;
  parameters: Parameter[];
  entity?: EntityView;
  transition?: TransitionView;
}

const HEADERS: Record<RequestHeader, string> = {
  'Idempotency-Key': 'A repeat within 24 hours gets the first result',
  'If-Match': 'The quoted version that the write is meant for',
};

export const WITHIN: Parameter = {
  name: 'Ninefold-Within',
  in: 'header',
  description:
    "An organisation's id. Only what is within it is read or written, and a new record is put there",
  schema: TEXT,
  required: false,
};

/** These concern the records of all entities. */
const ACROSS_ENTITIES = /^\/api\/(app|search|events|home|files|mcp)\b/;

const DEFINITIONS = Object.entries(PUBLIC_ROUTES) as [RouteKey, RouteDefinition][];

function parametersOf(path: string, { query, headers = [] }: RouteDefinition): Parameter[] {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name = '']) => name);
  return [
    ...inPath.map(
      (name): Parameter => ({
        name,
        in: 'path',
        description: name === 'id' ? 'Its id' : undefined,
        schema: TEXT,
        required: true,
      }),
    ),
    ...Object.entries(query?.properties ?? {}).map(
      ([name, { description, ...schema }]): Parameter => {
        return {
          name,
          in: 'query',
          description,
          schema,
          required: query?.required?.includes(name) ?? false,
        };
      },
    ),
    ...headers.map(
      (name): Parameter => ({
        name,
        in: 'header',
        description: HEADERS[name],
        schema: TEXT,
        required: false,
      }),
    ),
  ];
}

function operationOf(
  key: RouteKey,
  definition: RouteDefinition,
  entity?: EntityView,
  transition?: TransitionView,
): Operation {
  const words: Record<string, string | undefined> = {
    Entity: entity?.name,
    label: entity?.label,
    plural: entity?.plural,
    transition: transition?.name,
    action: transition?.label,
  };
  const filled = (text: string) => text.replace(/\{(\w+)\}/g, (left, name) => words[name] ?? left);
  const [method, pattern] = methodAndPath(key);
  const path = filled(pattern.replace(':entity', '{Entity}').replace(/:(\w+)/g, '{$1}'));
  return {
    ...definition,
    ...(entity && definition.forEntity?.(entity, transition)),
    id: filled(definition.id),
    summary: filled(definition.summary),
    key,
    method,
    path,
    parameters: parametersOf(path, definition),
    entity,
    transition,
  };
}

/**
 * The operations that are of use to someone who has these entities and constants, among the routes that `wanted`
 * picks: those of each entity, and then the others.
 */
export function operationsOf(
  entities: EntityView[],
  wanted: (definition: RouteDefinition) => boolean,
  constants: ConstantView[] = [],
): Operation[] {
  const routes = DEFINITIONS.filter(
    ([, definition]) => wanted(definition) && (!definition.forConstants || constants.length > 0),
  );
  const offered = (isOfEntity: boolean, to: EntityView[]) =>
    routes.filter(
      ([key, it]) => key.includes(':entity') === isOfEntity && (it.offered?.(to) ?? true),
    );
  const ofEntity = (entity: EntityView) =>
    offered(true, [entity]).flatMap(([key, definition]) => {
      if (!key.includes(':transition')) return operationOf(key, definition, entity);
      const granted = entity.transitions?.filter(({ name }) => entity.can.includes(name)) ?? [];
      return granted.map((transition) => operationOf(key, definition, entity, transition));
    });
  return [
    ...entities.flatMap(ofEntity),
    ...offered(false, entities).map(([key, definition]) =>
      operationOf(key, { ...definition, ...definition.forConstants?.(constants) }),
    ),
  ];
}

/** Adds the header that narrows an operation, if it concerns records and there are organisations. */
export function narrowable(operation: Operation, model: Model): Operation {
  const { entity, path, parameters } = operation;
  const applies = hasOrganisations(model) && (entity || ACROSS_ENTITIES.test(path));
  return applies ? { ...operation, parameters: [...parameters, WITHIN] } : operation;
}
