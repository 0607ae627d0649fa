import type { Tool } from '@modelcontextprotocol/server';
import type { ConstantView, EntityView } from '../../core/api/application.ts';
import { type JsonSchema, looseObject } from '../../core/api/schema.ts';
import type { Model } from '../../core/model/model.ts';
import { narrowable, type Operation, operationsOf, WITHIN } from '../openapi/operations.ts';

export interface Offer {
  operation: Operation;
  /** The schemas of its arguments, by name. */
  accepted: Record<string, JsonSchema>;
  tool: Tool;
}

/** Stands for `If-Match`. */
const VERSION: JsonSchema = {
  type: 'integer',
  description: 'Refuses the write as STALE unless the record is still at this version',
};

/**
 * Lists an entity's fields in a tool's description, so that an agent can write a filter before it
 * has read a record.
 */
function fieldsInWords({ fields }: EntityView): string {
  const words = fields
    .filter((field) => field.readable)
    .map(({ name, type, to, options }) => {
      const held = to ?? options?.map(({ value }) => value).join(' | ');
      return `${name} (${held ? `${type}: ${held}` : type})`;
    });
  return `Fields: ${words.join(', ')}.`;
}

/** A tool gives no files, so an agent is told where they are. */
function documentsInWords({ name, documents }: EntityView): string | undefined {
  const each = documents?.map((it) => `${it.name} (${it.format})`).join(', ');
  return each && `Documents, at /api/records/${name}/{id}/documents/{name}: ${each}.`;
}

function offerOf(operation: Operation): Offer {
  const {
    id,
    method,
    summary,
    description,
    parameters,
    query,
    body,
    entity,
    tool: traits,
  } = operation;
  const accepted: Record<string, JsonSchema> = {};
  for (const { name, in: place, schema, description } of parameters) {
    if (traits?.without?.includes(name)) continue;
    if (place !== 'header') accepted[name] = { ...schema, description };
    else if (name === 'If-Match') accepted.version = VERSION;
    else if (name === WITHIN.name) accepted.within = { ...schema, description };
  }
  const required = parameters.filter((it) => it.required).map((it) => it.name);
  if (body && Object.keys(body.properties ?? {}).length > 0) accepted.values = body;
  if (body?.required) required.push('values');
  const fields = entity && query?.properties?.where && fieldsInWords(entity);
  const documents = entity && fields && documentsInWords(entity);
  const tool = {
    name: id,
    title: summary,
    description: [`${summary}.`, description, fields, documents].filter(Boolean).join(' '),
    inputSchema: {
      ...looseObject(accepted, required),
      type: 'object',
      additionalProperties: false,
    } as Tool['inputSchema'],
    annotations: {
      readOnlyHint: method === 'GET',
      destructiveHint: traits?.isDestructive ?? false,
    },
  } satisfies Tool;
  return { operation, accepted, tool };
}

export function offersOf(model: Model, entities: EntityView[], constants: ConstantView[]): Offer[] {
  return operationsOf(entities, ({ tool }) => tool !== undefined, constants).map((operation) =>
    offerOf(narrowable(operation, model)),
  );
}
