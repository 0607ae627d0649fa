import type { ConstantView } from '../application.ts';
import { inputSchema } from '../record-schemas.ts';
import type { JsonValue } from '../records.ts';
import type { RouteTable } from '../route.ts';
import { type JsonSchema, opaque } from '../schema.ts';

const VALUES = opaque<Record<string, JsonValue>>('The value of each, by its name.');

function inputOf(constants: ConstantView[]): JsonSchema {
  const schema = inputSchema(constants, false);
  const properties = constants.map(({ name, isList }) => {
    const item = schema.properties?.[name];
    return [name, isList ? { type: 'array', items: item } : item];
  });
  return { ...schema, properties: Object.fromEntries(properties) };
}

export const CONSTANT_ROUTES = {
  'GET /api/constants': {
    id: 'getConstants',
    summary: 'Read the settings that the caller may change',
    access: 'person',
    forConstants: () => ({}),
    tool: {},
    result: VALUES,
  },
  'PATCH /api/constants': {
    id: 'editConstants',
    summary: 'Change settings',
    description: 'All of them change or none, and they hold from the next request.',
    access: 'person',
    forConstants: (constants) => ({ body: inputOf(constants) }),
    tool: { isDestructive: true },
    body: opaque<Record<string, unknown>>('The new value of each, by its name.'),
    result: VALUES,
  },
} satisfies RouteTable;
