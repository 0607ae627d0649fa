import type { Comparison, Type } from '../../core/expression/tree.ts';
import { placeOfRowId } from './schema.ts';
import { and, equal, less, not } from './smt.ts';
import type { Storage } from './storage.ts';
import { aligned, type Term } from './term.ts';

/** With a null side, only `!=` holds. */
export function compare(
  storage: Storage,
  operator: Comparison,
  left: Term,
  right: Term,
  type: Type,
): string {
  if (operator === '!=') return not(compare(storage, '==', left, right, type));
  if (operator === '>' || operator === '>=')
    return compare(storage, operator === '>' ? '<' : '<=', right, left, type);
  const both = and(not(left.absent), not(right.absent));
  const [low, high] = aligned(left, right);
  // A row keeps its id through a write, while its cells change.
  if (type.kind === 'line') {
    const place = placeOfRowId(type);
    const idOf = (owner: string) => storage.term({ ...place, owner }).value;
    return and(both, equal(idOf(low), idOf(high)));
  }
  if (operator === '==') return and(both, equal(low, high));
  const rank = (value: string) =>
    type.kind === 'text' ? storage.script.unknown('rank', 'Int', [value]) : value;
  const [first, second] = [rank(low), rank(high)];
  return and(both, operator === '<' ? less(first, second) : not(less(second, first)));
}
