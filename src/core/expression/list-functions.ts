import { spend, spendOnText } from '../budget.ts';
import { Decimal } from '../values/decimal.ts';
import { asList, identity, type Value } from '../values/value.ts';
import { compare, order } from './compare.ts';
import { requireShortText } from './limit-codes.ts';
import type { Aggregate, Iteration, Type } from './tree.ts';

// What the list functions do to lists in memory.

/** The items of a list that is about to be walked or copied. */
export function itemsOf(list: Value): Value[] {
  const items = asList(list);
  spend(items.length);
  return items;
}

export function distinct(items: Value[]): Value[] {
  const firsts = new Map<string | null, Value>();
  for (const item of items) {
    const key = item === null ? null : String(identity(item));
    spendOnText(key?.length ?? 0);
    if (!firsts.has(key)) firsts.set(key, item);
  }
  return [...firsts.values()];
}

/** A chain comes nearest first. Where it `branches`, the start is followed by the rest in the order of their ids. */
export function closure(
  start: Value,
  branches: boolean,
  next: (record: Value) => Value[],
): Value[] {
  if (start === null) return [];
  const reached = new Map<Value, Value>([[identity(start), start]]);
  for (const record of reached.values())
    for (const other of next(record))
      if (other !== null && !reached.has(identity(other))) reached.set(identity(other), other);
  const others = [...reached.values()].slice(1);
  return [start, ...(branches ? others.sort(order) : others)];
}

export function join(texts: string[], separator: string): string {
  const length = texts.reduce((sum, text) => sum + text.length + separator.length, 0);
  spendOnText(length);
  requireShortText(length);
  return texts.join(separator).normalize('NFC');
}

export function iterate(operation: Iteration, items: Value[], body: (item: Value) => Value): Value {
  const holds = (item: Value) => body(item) === true;
  switch (operation) {
    case 'exists':
      return items.some(holds);
    case 'all':
      return items.every(holds);
    case 'filter':
      return items.filter(holds);
    case 'find':
      return items.find(holds) ?? null;
    case 'map':
      return items.map(body);
    case 'sortBy':
      return items
        .map((item) => ({ item, key: body(item) }))
        .sort(({ key: left }, { key: right }) =>
          left === null || right === null
            ? Number(left === null) - Number(right === null)
            : order(left, right),
        )
        .map(({ item }) => item);
  }
}

export function aggregate(operation: Aggregate, items: Value[], type: Type): Value {
  if (operation === 'size') return Decimal.from(items.length);
  if (operation === 'first') return items[0] ?? null;
  const present = itemsOf(items).filter((item) => item !== null);
  if (operation === 'sum') {
    if (type.kind === 'duration') return (present as number[]).reduce((sum, item) => sum + item, 0);
    return (present as Decimal[]).reduce((sum, item) => sum.plus(item), Decimal.ZERO);
  }
  const beats = operation === 'min' ? '<' : '>';
  return present.reduce<Value>(
    (best, item) => (best === null || compare(beats, item, best) ? item : best),
    null,
  );
}
