import { isInverse } from '../fields/traits.ts';
import { memoize } from '../memo.ts';
import type { Entity, Field } from '../model/entity.ts';
import { findNamed, getNamed } from '../model/model.ts';
import { negation, variable } from './build.ts';
import { definitionOf } from './node-kinds.ts';
import { fieldsReadBy, inputsOfKind } from './reads.ts';
import { type Comparison, descendants, isVariable, mentions, type Node, rewrite } from './tree.ts';
import { fieldOf, itemType } from './types.ts';

// A search is a chain of list functions that starts from records in the database: an entity's, as in
// `Contact.exists(…)`, or those of a `related` field. Indexes, roll-ups and the notes of `check` all
// follow from the conditions that a search puts on its records.

export type ListFunction = Extract<Node, { list: Node }>;

export interface Search {
  /** The entity list, or the `related` field. */
  source: Node;
  entity: Entity;
  /** For a `related` field: the field of `entity` that points back. */
  back?: Field;
  /** The variable that stands for a record in `conditions`. */
  item: string;
  /** What a record must meet to count. For `all`, that is to be an exception. */
  conditions: Node[];
  /** The list functions that come after the conditions, in order. */
  rest: ListFunction[];
}

/** A condition that compares a stored field of the item with something that is the same for every item. */
export interface Bound {
  field: Field;
  operator: Comparison;
  value: Node;
}

export const MIRRORED = {
  '==': '==',
  '!=': '!=',
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
} as const;

const TESTS = ['filter', 'exists', 'all', 'find'];

let names = 0;
/** No author's variable begins with an underscore. */
export const newVariableName = () => `_${++names}`;

const isListFunction = (node: Node): node is ListFunction =>
  'list' in node && definitionOf(node).isListFunction;

/** Conditions that all hold exactly if `node` does, or with `isNegated`, if it does not. */
export function conjunctsOf(node: Node, isNegated: boolean): Node[] {
  if (node.kind === 'not') return conjunctsOf(node.operand, !isNegated);
  if ((node.kind === 'and' && !isNegated) || (node.kind === 'or' && isNegated))
    return [node.left, node.right].flatMap((part) => conjunctsOf(part, isNegated));
  if (!isNegated) return [node];
  if (node.kind === 'compare' && ['==', '!='].includes(node.operator))
    return [{ ...node, operator: node.operator === '==' ? '!=' : '==' }];
  return [negation(node)];
}

function sourceOf(entities: readonly Entity[], source: Node) {
  if (source.kind === 'entity') return { source, entity: getNamed(entities, source.name) };
  const field = source.kind === 'member' && fieldOf(entities, source.target.type, source.name);
  if (!field || !isInverse(field)) return undefined;
  const entity = getNamed(entities, field.to ?? '');
  return { source, entity, back: getNamed(entity.fields, field.from ?? '') };
}

/** The search that ends with this node, if one does. */
export const searchOf = memoize((entities: readonly Entity[]) =>
  memoize((last: Node): Search | undefined => {
    const rest: ListFunction[] = [];
    let first = last;
    for (; isListFunction(first); first = first.list) rest.unshift(first);
    const start = rest.length > 0 && sourceOf(entities, first);
    if (!start) return undefined;
    const [item, conditions] = [newVariableName(), [] as Node[]];
    while (rest[0]?.kind === 'iterate' && TESTS.includes(rest[0].operation)) {
      const { body, operation, variable: name } = rest[0];
      const renamed = rewrite(body, (node) =>
        isVariable(node, name) ? variable(item, itemType(first.type)) : node,
      );
      conditions.push(...conjunctsOf(renamed, operation === 'all'));
      rest.shift();
    }
    return { ...start, item, conditions, rest };
  }),
);

/** The searches that an expression writes out, each with its whole chain. */
export function searchesIn(entities: readonly Entity[], root: Node): Search[] {
  const chains = [...descendants(root)].filter(isListFunction);
  const inner = new Set(chains.map(({ list }) => list));
  return chains.flatMap((node) => (inner.has(node) ? [] : (searchOf(entities)(node) ?? [])));
}

/** Whether an expression makes a search, itself or in a virtual field that it reads. */
export const hasSearches = memoize((entities: readonly Entity[]) =>
  memoize((root: Node) => {
    const computes = fieldsReadBy(entities, root).flatMap(({ field }) => field.compute?.root ?? []);
    return [root, ...computes].some((node) => searchesIn(entities, node).length > 0);
  }),
);

/** Comparing the item itself counts as comparing its `id`. */
export function boundOf({ entity, item }: Search, condition: Node): Bound | undefined {
  if (condition.kind !== 'compare') return undefined;
  const { left, right, operator } = condition;
  const [own, value] = mentions(left, item) ? [left, right] : [right, left];
  const isField = own.kind === 'member' && isVariable(own.target, item);
  const name = isField ? own.name : isVariable(own, item) ? 'id' : '';
  const field = findNamed(entity.fields, name);
  if (!field || field.virtual || mentions(value, item)) return undefined;
  return { field, operator: own === left ? operator : MIRRORED[operator], value };
}

/**
 * The bounds by which an index can skip most records: they differ from one write to the next, and
 * are on fields with many different values.
 */
export function narrowingBoundsOf(search: Search): Bound[] {
  return search.conditions
    .flatMap((condition) => boundOf(search, condition) ?? [])
    .filter(({ field, operator, value }) => {
      const { kind } = value.type;
      const hasFewValues = kind === 'boolean' || field.options !== undefined;
      if (hasFewValues || inputsOfKind(value, 'variable').length === 0) return false;
      return operator === '==' || (operator !== '!=' && kind !== 'text');
    });
}
