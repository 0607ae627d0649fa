import { isWritable } from '../../core/access/editable.ts';
import type { Condition, Reason } from '../../core/api/explanation.ts';
import type { Fault } from '../../core/errors.ts';
import { typeOfField } from '../../core/expression/types.ts';
import { isInverse } from '../../core/fields/traits.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed, getNamed } from '../../core/model/model.ts';
import type { Row, Values } from '../../core/values/value.ts';
import type { Context } from '../context.ts';
import { holds } from '../resolve.ts';
import type { Draft, Holder } from '../write/draft.ts';
import { idsIn } from '../write/references.ts';
import { whyNotGrantedOn } from './grants.ts';
import { conditionsOf } from './parts.ts';
import { quoted, shown } from './shown.ts';

function about(field: Field, text: string, conditions: Condition[] = []): Reason {
  const message = `The field \`${field.name}\` ${text}.`;
  return { kind: 'field', message, position: field.position, conditions };
}

/** Why a field's `when` hides it. Gives no reasons if the field applies. */
export async function whyNotShown(context: Context, field: Field, scope: Values) {
  if (await holds(context, field.when, scope)) return [];
  const conditions = await conditionsOf(context, { when: field.when }, scope);
  return [about(field, 'does not apply, as its `when` is false', conditions)];
}

function whyNotWritable(field: Field): string {
  if (field.builtIn) return 'is kept by the engine';
  if (field.compute) return 'is computed';
  if (isInverse(field)) return `follows \`${field.to}.${field.from}\``;
  return 'is `readonly`: only its default, `set` and effects write it';
}

async function whyNotPicked(draft: Draft, holder: Holder, field: Field): Promise<Reason[]> {
  for (const target of field.where ? idsIn(holder, field).added : []) {
    const scope = { ...draft.scopeOf(holder), target };
    if (await holds(draft.writing, field.where, scope)) continue;
    const conditions = await conditionsOf(draft.writing, { where: field.where }, scope);
    return [about(field, 'takes only a `target` for which its `where` is true', conditions)];
  }
  return [];
}

async function whyUnknown({ writing }: Draft, field: Field, ids: string[]): Promise<Reason[]> {
  const entity = getNamed(writing.app.model.entities, field.to ?? '');
  for (const id of ids) {
    const reasons = await whyNotGrantedOn(writing, id, { entity, action: 'read' });
    if (reasons.length > 0)
      return [about(field, `names a \`${entity.name}\` that this person cannot read`), ...reasons];
  }
  return [about(field, `names a \`${entity.name}\` that does not exist`)];
}

function declared({ type, scale, options, accept, maxMb }: Field): string {
  return [
    `has the type \`${type}\``,
    scale !== undefined && `${scale} places`,
    options && `the options ${quoted(options.map(({ value }) => value))}`,
    accept && `accepts ${quoted(accept)}`,
    maxMb && `up to ${maxMb} MB`,
  ]
    .filter(Boolean)
    .join(', ');
}

async function whyFaulty(draft: Draft, holder: Holder, field: Field, { code }: Fault) {
  const { writing, entity } = draft;
  const scope = draft.scopeOf(holder);
  const held = holder.values[field.name] ?? null;
  const value = await shown(writing, held, typeOfField(field, entity.name));
  const { when, min, max } = field;
  if (code === 'REQUIRED')
    return [about(field, 'is `required`', await conditionsOf(writing, { when }, scope))];
  if (code === 'READ_ONLY' && !isWritable(field)) return [about(field, whyNotWritable(field))];
  if (code === 'READ_ONLY') {
    const own = await whyNotShown(writing, field, scope);
    return own.length > 0 || !holder.within ? own : whyNotShown(writing, holder.within, scope);
  }
  if (code === 'PATTERN')
    return [about(field, `has the pattern \`${field.pattern}\`, which ${value} does not match`)];
  if (code === 'UNKNOWN_REFERENCE' && field.to)
    return whyUnknown(draft, field, holder.unknown?.[field.name] ?? []);
  if (code === 'OUT_OF_RANGE') {
    // A value with too many digits is refused before the draft holds it.
    const isHeld = held !== null && held !== holder.old?.[field.name];
    const bounds = await conditionsOf(writing, { min, max }, scope);
    return [about(field, isHeld ? `would be ${value}` : declared(field), bounds)];
  }
  const picked = code === 'NOT_AN_OPTION' ? await whyNotPicked(draft, holder, field) : [];
  return picked.length > 0 ? picked : [about(field, declared(field))];
}

export async function whyInvalid(draft: Draft, fault: Fault): Promise<Reason[]> {
  for (const holder of draft.holders) {
    const field = holder.fields.find(({ name }) => holder.prefix + name === fault.field);
    if (field) return whyFaulty(draft, holder, field, fault);
  }
  return [];
}

export async function whyDuplicate(context: Context, entity: Entity, row: Row, fault: Fault) {
  const [, name = '', cell] = /^(\w+)(?:\[\d+\]\.(\w+))?$/.exec(fault.field ?? '') ?? [];
  const field = getNamed(entity.fields, name);
  const column = findNamed(field.fields ?? [], cell ?? '');
  if (column) return [about(column, `is \`unique\` among the rows of \`${name}\``)];
  const value = await shown(context, row[name] ?? null, typeOfField(field, entity.name));
  const manner = field.ignoreCase ? ' whatever its case' : '';
  if (field.unique) return [about(field, `is \`unique\`${manner}, and would be ${value}`)];
  return entity.unique
    .filter((names) => names.includes(name))
    .map((names) =>
      about(field, `would be ${value}, and ${quoted(names)} are \`unique\` together`),
    );
}

export function whyHeld(field: Field, holder: string): Reason {
  const policy = field.onDelete ?? 'refuse';
  const outcome = policy === 'refuse' ? '' : ', which was refused';
  const text = `of ${holder} points here, with \`onDelete: ${policy}\`${outcome}`;
  return about(field, text);
}
