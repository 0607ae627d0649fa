import { descendants, type Node } from '../../core/expression/tree.ts';
import type { Handler } from '../../core/model/call.ts';
import { traitsOfEffect } from '../../core/model/effect-kinds.ts';
import type { EffectsEndpoint } from '../../core/model/endpoint.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import type { Assignment, Effect, Transition } from '../../core/model/lifecycle.ts';
import { findNamed, getNamed, type Model } from '../../core/model/model.ts';
import { textField } from '../read/checks.ts';
import { literal } from '../read/values.ts';
import type { Entry, Given } from '../scenario.ts';
import type { FormFiller } from './forms.ts';

// What other systems send: replies to calls, and requests to endpoints. A body holds each part that the
// specification reads of it.

/** An expression that may read the body, and the field that its value goes into. */
interface Use {
  root: Node;
  field?: Field;
}

/** Gives a value that a member of some record really has. */
export type Lookup = (entity: string, member: string) => Given | undefined;

const usesOf = (values: Assignment[], fields: Field[]): Use[] =>
  values.map(({ field, value }) => ({ root: value.root, field: findNamed(fields, field) }));

const plainUses = (expressions: ({ root: Node } | undefined)[]): Use[] =>
  expressions.flatMap((it) => (it ? { root: it.root } : []));

function usesInEffect(model: Model, effect: Effect): Use[] {
  const { target, transition } = traitsOfEffect(effect);
  const { fields, lifecycle } = getNamed(model.entities, effect.entity);
  const input = transition && getNamed(lifecycle?.transitions ?? [], transition).input;
  return [
    ...usesOf(effect.values, input || fields),
    ...plainUses([effect.when, effect.each, target ?? undefined]),
  ];
}

export const bodyOfReply = (filler: FormFiller, handler: Handler | undefined, input: Field[]) =>
  bodyFor(filler, usesOf(handler?.input ?? [], input));

export function bodyOfAnswer(
  filler: FormFiller,
  model: Model,
  entity: Entity,
  { open, set, to = [], effects }: Transition,
) {
  const uses = [
    ...(open ? [{ root: open.root, field: { ...textField('open'), type: 'url' as const } }] : []),
    ...usesOf(set, entity.fields),
    ...effects.flatMap((effect) => usesInEffect(model, effect)),
    ...plainUses([
      ...to.map(({ when }) => when),
      ...entity.rules.flatMap(({ when, check }) => [when, check]),
    ]),
  ];
  return bodyFor(filler, uses, () => undefined);
}

export function bodyOfRequest(
  filler: FormFiller,
  model: Model,
  { when, once, effects }: EffectsEndpoint,
  lookup: Lookup,
) {
  return bodyFor(
    filler,
    [...effects.flatMap((effect) => usesInEffect(model, effect)), ...plainUses([when, once])],
    lookup,
  );
}

/** With `lookup`, a part that is compared with something is mostly made equal to it, or little would happen. */
function bodyFor(filler: FormFiller, uses: Use[], lookup?: Lookup): Given | undefined {
  const body: Entry[] = [];
  for (const node of lookup ? uses.flatMap(({ root }) => [...descendants(root)]) : []) {
    if (node.kind !== 'compare' || node.operator !== '==') continue;
    const [part, other] = pathIn(node.left) ? [node.left, node.right] : [node.right, node.left];
    const [path, given] = [pathIn(part), lookup && equalTo(other, lookup)];
    if (path && given && filler.valueSource.random.chance(0.85)) place(body, path, given);
  }
  for (const { root, field } of uses) {
    for (const node of descendants(root)) {
      const path = node.kind === 'cast' && pathIn(node);
      const given =
        path && filler.value((node === root && field) || fieldOfType(field?.name ?? '', node));
      if (path && given) place(body, path, given);
    }
  }
  return findNamed(body, 'body')?.value;
}

function equalTo(node: Node, lookup: Lookup): Given | undefined {
  if (node.kind === 'literal')
    return typeof node.value === 'number' ? undefined : literal(node.value);
  return node.kind === 'member' && node.target.type.kind === 'record'
    ? lookup(node.target.type.entity, node.name)
    : undefined;
}

/** `['body', 'payment', 'id']` for `response.body.payment.id`. */
function pathIn(node: Node): string[] | undefined {
  if (node.kind === 'variable') return ['response', 'request'].includes(node.name) ? [] : undefined;
  if (node.kind === 'cast') return pathIn(node.operand);
  if (node.kind !== 'member') return undefined;
  const path = pathIn(node.target);
  return path && [...path, node.name];
}

function fieldOfType(name: string, { type }: Node): Field {
  const field = textField(name);
  if (type.kind === 'number') return { ...field, type: 'integer' };
  const { kind } = type;
  const isOwnType =
    kind === 'boolean' ||
    kind === 'date' ||
    kind === 'datetime' ||
    kind === 'time' ||
    kind === 'duration';
  return isOwnType ? { ...field, type: kind } : field;
}

function place(entries: Entry[], [name = '', ...rest]: string[], value: Given): void {
  const holder = findNamed(entries, name)?.value;
  if (holder) {
    if (holder.kind === 'map' && rest.length > 0) place(holder.entries, rest, value);
    return;
  }
  entries.push({ name, value: rest.length > 0 ? { kind: 'map', entries: [] } : value });
  if (rest.length > 0) place(entries, [name, ...rest], value);
}
