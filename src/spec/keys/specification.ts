import { POINTS } from '../../core/model/names.ts';
import { isNull, type YamlNode } from '../yaml/node.ts';
import { parsed, scalar } from '../yaml/scalars.ts';
import type { ValueOf } from '../yaml/shape.ts';
import { type JsonSchema, list, named, optional, record, type Shape } from '../yaml/shape.ts';
import { call } from './calls.ts';
import { definitions } from './common.ts';
import { constant } from './constants.ts';
import { entity, FIELDS_SCHEMA } from './entities.ts';
import { error } from './errors.ts';
import { lifecycle } from './lifecycles.ts';
import { purpose } from './purpose.ts';
import { role } from './roles.ts';
import { rule } from './rules.ts';
import { screen } from './screens.ts';

export type PointKey = (typeof POINTS)[number]['key'];

export function readsNotShown(text: string): boolean {
  return /^[\s*_>(]{0,8}not\s+shown[\s*_.)]*$/i.test(text);
}

export function isUnspecified(node: YamlNode): boolean {
  if (node.kind === 'mapping') return node.entries.length === 0;
  if (node.kind === 'sequence') return node.items.length === 0;
  return (
    node.kind === 'scalar' && (isNull(node) || !node.value.trim() || readsNotShown(node.value))
  );
}

function point<Value>(number: number, shape: Shape<Value>, content: string) {
  const schema = { anyOf: [shape.schema, { enum: ['not shown', ''] }] };
  return optional({ ...shape, schema }, `${number}. ${POINTS[number - 1]?.title}: ${content}.`);
}

const pointKeys = {
  purpose: point(1, purpose, 'its name, language and calendar'),
  screens: point(2, named(screen, /^\//), 'a map from route to screen'),
  entities: point(3, definitions('PascalCase', entity), 'a map from name to entity'),
  lifecycles: point(4, named(lifecycle), 'a map from entity to its lifecycle'),
  rules: point(5, named(definitions('camelCase', rule)), 'a map from entity to its named rules'),
  roles: point(6, definitions('camelCase', role), 'a map from name to role'),
  calls: point(7, definitions('camelCase', call), 'a map from name to call'),
  errors: point(8, definitions('UPPER_SNAKE', error), 'a map from code to message'),
  constants: point(9, definitions('UPPER_SNAKE', constant), 'a map from name to value'),
} satisfies Record<PointKey, unknown>;

/** The keys that concern one file. */
export const fileKeys = {
  ninefold: optional(
    parsed('1, the only version that this release reads', (v) => (v === '1' ? 1 : undefined), {
      const: 1,
    }),
    'The version of the language.',
  ),
  include: optional(list(scalar('paths')), 'More YAML files to merge, by path from this one.'),
};

export const points = record(pointKeys);

export type SpecificationDraft = ValueOf<typeof points>;

/** The JSON Schema that editors use for completion. */
export function specificationSchema(): JsonSchema {
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Ninefold specification',
    ...record({ ...fileKeys, ...pointKeys }).schema,
    definitions: { fields: FIELDS_SCHEMA },
  };
}
