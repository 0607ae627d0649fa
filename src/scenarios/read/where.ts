import { BOOLEAN, recordType } from '../../core/expression/types.ts';
import type { Entity } from '../../core/model/entity.ts';
import { extend, scopeOf } from '../../spec/build/context.ts';
import { expressionOf } from '../../spec/build/expressions.ts';
import { type Scalar, spanWithin } from '../../spec/yaml/node.ts';
import type { Where } from '../scenario.ts';
import { NAME, type ReadContext, resolveName } from './names.ts';

const QUOTED_OR_NAME = new RegExp(
  String.raw`'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\$${NAME.source}`,
  'gu',
);

export function whereFrom(
  reading: ReadContext,
  node: Scalar,
  entity: Entity,
  error?: string,
): Where {
  const records: Where['records'] = [];
  let allKnown = true;
  const source = node.value.replace(QUOTED_OR_NAME, (value: string, at: number) => {
    if (!value.startsWith('$')) return value;
    const target = resolveName(reading, { value, span: spanWithin(node, at, at + value.length) });
    // The variable is as long as the name that it replaces, so that later faults keep their
    // columns.
    const variable = `_${records.length.toString(36).padStart(value.length - 1, '_')}`;
    if (target) records.push({ variable, entity: target.entity.name, name: target.name });
    else allKnown = false;
    return variable;
  });
  if (allKnown && error !== 'BAD_REQUEST') {
    const types = records.map(({ variable, entity }) => [variable, recordType(entity)]);
    const scope = extend(scopeOf(reading, entity, 'user'), Object.fromEntries(types));
    expressionOf({ ...scope, viewer: true }, { ...node, value: source }, BOOLEAN);
  }
  return { source, records };
}
