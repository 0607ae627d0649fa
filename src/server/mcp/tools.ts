import type { Tool } from '@modelcontextprotocol/server';
import type { EntityView } from '../../core/api/application.ts';
import { type RecordOperation, recordOperations } from '../openapi/operations.ts';
import { object, type Schema } from '../openapi/schemas.ts';

export interface Offer {
  operation: RecordOperation;
  /** The schemas of its arguments, by name. */
  accepted: Record<string, Schema>;
  tool: Tool;
}

/** Stands for `If-Match`. */
const VERSION: Schema = {
  type: 'integer',
  description: 'Refuses the write as STALE unless the record is still at this version',
};

/** A filter is written from these, before any record has been seen. */
function fieldsInWords({ fields }: EntityView): string {
  const words = fields
    .filter((field) => field.readable)
    .map(({ name, type, to, options }) => {
      const held = to ?? options?.map(({ value }) => value).join(' | ');
      return `${name} (${held ? `${type}: ${held}` : type})`;
    });
  return `Fields: ${words.join(', ')}.`;
}

function offerOf(entity: EntityView, operation: RecordOperation): Offer {
  const { id, kind, method, summary, description, parameters, body } = operation;
  const accepted: Record<string, Schema> = {};
  for (const { name, in: place, schema, description } of parameters) {
    if (place !== 'header') accepted[name] = { ...schema, description };
    else if (name === 'If-Match') accepted.version = VERSION;
  }
  const required = parameters.filter((it) => it.required).map((it) => it.name);
  if (body && Object.keys(body.properties as Schema).length > 0) accepted.values = body;
  if (body?.required) required.push('values');
  const words = [`${summary}.`, description, kind === 'list' && fieldsInWords(entity)];
  const tool = {
    name: id,
    title: summary,
    description: words.filter(Boolean).join(' '),
    inputSchema: { ...object(accepted, required), type: 'object', additionalProperties: false },
    annotations: {
      readOnlyHint: method === 'get',
      destructiveHint: ['update', 'delete', 'do'].includes(kind),
    },
  } satisfies Tool;
  return { operation, accepted, tool };
}

export function offersOf(entities: EntityView[]): Offer[] {
  return entities.flatMap((entity) =>
    recordOperations(entity).map((operation) => offerOf(entity, operation)),
  );
}
