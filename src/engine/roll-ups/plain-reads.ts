import { withinOf } from '../../core/access/actor.ts';
import { type Permissions, permissionsOf } from '../../core/access/permissions.ts';
import { definitionOf } from '../../core/expression/node-kinds.ts';
import { parameterizedOf } from '../../core/expression/parameters.ts';
import { childrenOf, descendants, type Node } from '../../core/expression/tree.ts';
import { fieldOf } from '../../core/expression/types.ts';
import { isList } from '../../core/fields/traits.ts';
import { memoize } from '../../core/memo.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed, getNamed, type Model } from '../../core/model/model.ts';
import { isValues, type Values } from '../../core/values/value.ts';
import { hasLines, isStored } from '../../store/schema/names.ts';
import type { Context } from '../context.ts';

// A write's grants, rules and messages follow the same few references again and again, as in
// `record.budget.state`. Loading each such record once is quicker than a query for each expression.

interface PlainRead {
  entity: Entity;
  field: Field;
  /** Set if it is read straight from this variable. */
  variable?: string;
}

/** These can reach any number of records, or need the database for another reason. */
const NOT_PLAIN: Node['kind'][] = ['entity', 'closure', 'can'];

/** The fields that an expression reads, if it only follows references to a few small records. */
const plainReadsOf = memoize(({ entities }: Model) =>
  memoize((root: Node): PlainRead[] | undefined => {
    const nodes = [...descendants(root)];
    const items = nodes.flatMap((node) => (node.kind === 'iterate' ? node.variable : []));
    const inLoops = new Set(
      nodes.flatMap((node) => (node.kind === 'iterate' ? [...descendants(node.body)] : [])),
    );
    const reads: PlainRead[] = [];
    for (const node of nodes) {
      if (NOT_PLAIN.includes(node.kind)) return undefined;
      if (node.kind !== 'member' || node.target.type.kind !== 'record') continue;
      const entity = getNamed(entities, node.target.type.entity);
      const field = findNamed(entity.fields, node.name);
      const variable = node.target.kind === 'variable' ? node.target.name : undefined;
      const isFetched = variable === undefined || items.includes(variable);
      if (!field || !isStored(field)) return undefined;
      if (isFetched && (inLoops.has(node) || hasLines(entity))) return undefined;
      reads.push({ entity, field, variable });
    }
    return reads;
  }),
);

/** For each set of roles, the reads of an expression that a grant may hide. */
const hiddenAmong = memoize((permissions: Permissions) =>
  memoize((reads: PlainRead[]) =>
    reads.filter(
      ({ entity, field }) => isList(field) || !permissions.readsAlways(entity.name, field.name),
    ),
  ),
);

/** Whether an expression can be worked out from a few loaded records. With `asActor`, only if none of it is hidden. */
export function readsPlainly(
  { app, actor }: Context,
  root: Node,
  variables: Values,
  asActor: boolean,
): boolean {
  const reads = plainReadsOf(app.model)(root);
  if (!reads || !asActor) return reads !== undefined;
  const isAtHand = ({ field, variable }: PlainRead) => {
    const holder = variable && variables[variable];
    return holder && isValues(holder) && Object.hasOwn(holder, field.name);
  };
  return !withinOf(actor) && hiddenAmong(permissionsOf(app.model, actor))(reads).every(isAtHand);
}

const MOST_SEARCHES = 2;

/** Whether an expression makes a search or two whose statements are kept, and otherwise reads plainly. */
export const searchesLittle = memoize((model: Model) => {
  const { entities } = model;
  const isPlain = (node: Node) => plainReadsOf(model)(node) !== undefined;
  function searchesIn(node: Node): number {
    if (isPlain(node)) return 0;
    const search = node.type.kind !== 'list' && parameterizedOf(entities)(node);
    if (search) return [...search.parameters.values()].every(isPlain) ? 1 : Infinity;
    if (definitionOf(node).isListFunction || NOT_PLAIN.includes(node.kind)) return Infinity;
    if (node.kind !== 'member')
      return childrenOf(node).reduce((sum, it) => sum + searchesIn(it), 0);
    const field = fieldOf(entities, node.target.type, node.name);
    const isOfRecord = node.target.type.kind === 'record' && isPlain(node.target);
    return isOfRecord && field?.virtual && field.compute
      ? searchesIn(field.compute.root)
      : Infinity;
  }
  return memoize((root: Node) => searchesIn(root) <= MOST_SEARCHES);
});
