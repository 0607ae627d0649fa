import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed, type Model } from '../../core/model/model.ts';

/**
 * An item in the old version and in the new. It is added if `from` is absent, and removed if `to`
 * is.
 */
export interface Pair<Item> {
  from?: Item;
  to?: Item;
}

export type Kept<Item> = Required<Pair<Item>>;

export const isKept = <Item>(pair: Pair<Item>): pair is Kept<Item> => !!(pair.from && pair.to);

/** Matches old items to new ones by name, or by a `was` that names an old item. */
export function pairsOf<Item extends { name: string; was?: string | string[] }>(
  old: readonly Item[],
  next: readonly Item[],
): Pair<Item>[] {
  const pairs = next.flatMap((to): Pair<Item>[] => {
    const former = [to.was ?? []].flat().flatMap((name) => findNamed(old, name) ?? []);
    const namesake = findNamed(old, to.name);
    // States, options and roles can be merged; an entity or a field has one predecessor.
    const all = [...(namesake ? [namesake] : []), ...former];
    const sources = Array.isArray(to.was) ? all : all.slice(-1);
    return sources.length === 0 ? [{ to }] : sources.map((from) => ({ from, to }));
  });
  const removed = old.filter((item) => !pairs.some(({ from }) => from === item));
  return [...pairs, ...removed.map((from) => ({ from }))];
}

export interface Choice {
  name: string;
  label: string;
  was?: string[];
}

/** The states, roles or options that a field can hold. */
export function choicesOf(model: Model, entity: Entity, field: Field): Choice[] {
  const named: Choice[] = field.builtIn === 'user' ? model.roles : (entity.lifecycle?.states ?? []);
  return (field.options ?? []).map(({ value: name, label, was }) => ({
    name,
    label,
    was: field.builtIn ? findNamed(named, name)?.was : was,
  }));
}
