import { variable } from '../../core/expression/build.ts';
import { checkExpression } from '../../core/expression/check.ts';
import { addCurrency } from '../../core/expression/template.ts';
import type { Expression, Type } from '../../core/expression/tree.ts';
import { fieldsOf, itemType } from '../../core/expression/types.ts';
import type { Payload } from '../../core/model/call.ts';
import type { Caption } from '../../core/model/document.ts';
import type { Entity } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import { nameInWords } from '../../core/model/names.ts';
import type { Span } from '../reporter.ts';
import { forEachOf, type Scope } from './context.ts';
import { environmentOf, FAULTY } from './expressions.ts';

/** A row is spelled out cell by cell, and an amount learns its currency. */
function leafOf(scope: Scope, value: Expression, at: Span): Payload {
  const { type } = value.root;
  const environment = environmentOf(scope);
  if (type.kind !== 'line') {
    for (const { code, message, help } of addCurrency(value, environment))
      scope.context.reporter.error(at, code, message, help);
    return { value };
  }
  const entries = fieldsOf(scope.context.entities, type).map(({ name }) => {
    const cell = checkExpression(`(${value.source}).${name}`, environment).expression ?? FAULTY;
    return { key: name, value: leafOf(scope, cell, at) };
  });
  return { entries };
}

/** Prepares values for showing. `=record.lines` becomes `{ each: record.lines, values: { every cell } }`. */
export function asShown(scope: Scope, payload: Payload, at: Span): Payload {
  const inner = (part: Payload) => asShown(scope, part, at);
  if ('list' in payload) return { list: payload.list.map(inner) };
  if ('each' in payload)
    return { ...payload, values: asShown(forEachOf(scope, payload.each.root), payload.values, at) };
  if ('entries' in payload)
    return { entries: payload.entries.map(({ key, value }) => ({ key, value: inner(value) })) };
  const { type } = payload.value.root;
  if (type.kind !== 'list' || type.item.kind !== 'line') return leafOf(scope, payload.value, at);
  const item = { source: 'item', root: variable('item', type.item) };
  return inner({ each: payload.value, values: { value: item } });
}

/** A key that is named after a field of `owner` takes that field's label. */
export function captionsOf(
  entities: Entity[],
  payload: Payload,
  owner: Type,
  prefix = '',
): Caption[] {
  if ('value' in payload) return [];
  if ('list' in payload)
    return payload.list.flatMap((item) => captionsOf(entities, item, owner, prefix));
  if ('each' in payload)
    return captionsOf(entities, payload.values, itemType(payload.each.root.type), prefix);
  return payload.entries.flatMap(({ key, value }) => [
    {
      path: prefix + key,
      label: findNamed(fieldsOf(entities, owner), key)?.label ?? nameInWords(key),
      isNumber: 'value' in value && value.value.root.type.kind === 'number',
    },
    ...captionsOf(entities, value, owner, `${prefix}${key}.`),
  ]);
}
