import { variable } from '../../core/expression/build.ts';
import type { Expression, Type } from '../../core/expression/tree.ts';
import { fieldsOf, itemType, typeOfField } from '../../core/expression/types.ts';
import type { Payload } from '../../core/model/call.ts';
import type { Caption } from '../../core/model/document.ts';
import type { Entity } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import { nameInWords } from '../../core/model/names.ts';

function cellsOf(entities: Entity[], row: Expression): Payload {
  const { type } = row.root;
  if (type.kind !== 'line') return { value: row };
  const entries = fieldsOf(entities, type).map((cell) => {
    const { name } = cell;
    const root = {
      kind: 'member',
      target: row.root,
      name,
      type: typeOfField(cell, type.entity),
    } as const;
    return { key: name, value: { value: { source: `${row.source}.${name}`, root } } };
  });
  return { entries };
}

/** Rewrites `=record.lines` as `{ each: record.lines, values: { every cell } }`. */
export function withCells(entities: Entity[], payload: Payload): Payload {
  const inner = (part: Payload) => withCells(entities, part);
  if ('list' in payload) return { list: payload.list.map(inner) };
  if ('each' in payload) return { ...payload, values: inner(payload.values) };
  if ('entries' in payload)
    return { entries: payload.entries.map(({ key, value }) => ({ key, value: inner(value) })) };
  const { type } = payload.value.root;
  if (type.kind !== 'list' || type.item.kind !== 'line') return cellsOf(entities, payload.value);
  const item = { source: 'item', root: variable('item', type.item) };
  return { each: payload.value, values: cellsOf(entities, item) };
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
