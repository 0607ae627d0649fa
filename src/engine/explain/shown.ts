import type { Type } from '../../core/expression/tree.ts';
import { itemType, membersOf } from '../../core/expression/types.ts';
import { plainText } from '../../core/values/format.ts';
import { identity, isValues, own, type Value } from '../../core/values/value.ts';
import type { Context } from '../context.ts';
import { Presenter } from '../read/presenter.ts';

const MOST_ITEMS = 10;
const LONGEST_TEXT = 200;
/** Enough to tell apart two records with one title. */
const ID_END = 4;

/** Writes a value for an explanation under `dev`, regardless of who may read it. */
export async function shown(context: Context, value: Value, type: Type): Promise<string> {
  if (value === null) return 'null';
  if (Array.isArray(value)) {
    const items: string[] = [];
    for (const item of value.slice(0, MOST_ITEMS))
      items.push(await shown(context, item, itemType(type)));
    if (value.length > MOST_ITEMS) items.push(`and ${value.length - MOST_ITEMS} more`);
    return `[${items.join(', ')}]`;
  }
  if (type.kind === 'record') {
    const presenter = new Presenter({ ...context, actor: 'system' });
    const reference = presenter.reference(type.entity, identity(value) as string);
    await presenter.finish();
    const title = reference.title === null ? 'not stored' : JSON.stringify(reference.title);
    return `${type.entity} ${title} …${reference.id.slice(-ID_END)}`;
  }
  if (isValues(value)) {
    const cells: string[] = [];
    for (const { name, type: cellType } of membersOf(type, context.app.model.entities)) {
      const cell = name === 'id' ? undefined : own(value, name);
      if (cell !== undefined) cells.push(`${name}: ${await shown(context, cell, cellType)}`);
    }
    return `{ ${cells.join(', ')} }`;
  }
  if (type.kind !== 'text') return plainText(value, type);
  const characters = [...String(value)];
  const end = characters.length > LONGEST_TEXT ? '…' : '';
  return JSON.stringify(characters.slice(0, LONGEST_TEXT).join('') + end);
}

export function quoted(names: readonly string[]): string {
  return names.map((name) => `\`${name}\``).join(', ');
}
