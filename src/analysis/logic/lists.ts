import type { Aggregate } from '../../core/expression/tree.ts';
import { binderAt, type Script } from './script.ts';
import { and, FALSE, ite, less, not, or } from './smt.ts';
import type { Storage } from './storage.ts';
import {
  aligned,
  choose,
  type List,
  NULL_TERM,
  orAbsent,
  type Part,
  present,
  shared,
  type Term,
  unitsAt,
} from './term.ts';

export function restricted(script: Script, list: List, holds: (part: Part) => string): List {
  const parts = list.parts.map((part) => ({
    ...part,
    guard: script.shared(and(part.guard, holds(part)), 'Bool'),
  }));
  return { ...list, parts: parts.filter(({ guard }) => guard !== FALSE) };
}

export function hasItems(script: Script, { parts }: List): string {
  return or(...parts.map(({ binder, guard }) => script.exists(binder, guard)));
}

/** A text that is equal for equal lists. Its free variables belong to enclosing quantifiers. */
export function described(list: List): string {
  const binders = list.parts.map(({ binder }) => binder);
  return JSON.stringify(list).replace(/\bx\d+\b/g, (name) => (binders.includes(name) ? '#' : name));
}

export function joined(first: List, second: List): List {
  const isPlain = first.order === undefined && second.order === undefined;
  const order = isPlain ? undefined : described(first) + described(second);
  return { parts: [...first.parts, ...second.parts], order };
}

const scaleOf = ({ parts }: List) => Math.max(0, ...parts.map(({ item }) => item.scale));

/** A result that is only known to be the same for the same operation on the same list. */
export function standIn(script: Script, operation: string, list: List): Term {
  const description = `${operation} ${described(list)}`;
  const mayBeNull = list.parts.some(({ item }) => item.absent !== FALSE);
  return {
    absent: mayBeNull ? script.standIn(description, 'Bool') : FALSE,
    value: script.standIn(description, 'Int'),
    scale: scaleOf(list),
  };
}

function total(list: List, amount: (item: Term) => string): string {
  return `(+ 0 0 ${list.parts.map(({ guard, item }) => ite(guard, amount(item), '0')).join(' ')})`;
}

function extreme(script: Script, operation: 'min' | 'max', { parts }: List): Term {
  return parts.reduce((best, { guard, item }) => {
    const [own, other] = aligned(item, best);
    const beats = operation === 'min' ? less(own, other) : less(other, own);
    return shared(script, choose(and(guard, or(best.absent, beats)), item, best));
  }, NULL_TERM);
}

/** `isText` is set for text, whose codes are not in alphabetical order and so give no minimum. */
export function aggregate(script: Script, operation: Aggregate, all: List, isText: boolean): Term {
  const skipsNulls = operation !== 'size' && operation !== 'first';
  const list = skipsNulls ? restricted(script, all, ({ item }) => not(item.absent)) : all;
  const isListed = list.parts.every(({ binder }) => !binder);
  const isEmpty = () => not(hasItems(script, list));
  const unordered = { parts: list.parts };
  switch (operation) {
    case 'size': {
      if (isListed) return present(total(list, () => '1'));
      const counted = list.parts.map((part) => ({ ...part, item: present('1') }));
      const more = standIn(script, operation, { parts: counted }).value;
      return present(ite(isEmpty(), '0', `(+ 1 (abs ${more}))`));
    }
    case 'sum': {
      const scale = scaleOf(list);
      const units = isListed
        ? total(list, (item) => unitsAt(item, scale))
        : ite(isEmpty(), '0', standIn(script, operation, unordered).value);
      return present(units, scale);
    }
    case 'first':
      if (!isListed || list.order) return orAbsent(standIn(script, operation, list), isEmpty());
      return list.parts.reduceRight(
        (later, { guard, item }) => shared(script, choose(guard, item, later)),
        NULL_TERM,
      );
    case 'min':
    case 'max':
      if (isListed && !isText) return extreme(script, operation, list);
      return { ...standIn(script, operation, unordered), absent: isEmpty() };
  }
}

export function datesBetween(
  storage: Storage,
  [first = NULL_TERM, last = NULL_TERM]: Term[],
  depth: number,
): List {
  const partAt = (day: string): Part => {
    const outside = or(first.absent, last.absent, less(day, first.value), less(last.value, day));
    return { guard: not(outside), item: present(day) };
  };
  if (storage.isSmall)
    return { parts: [0, 1, 2, 3].map((days) => partAt(`(+ ${first.value} ${days})`)) };
  const binder = binderAt(depth);
  return { parts: [{ ...partAt(binder), binder }] };
}
