import { memoize } from '../memo.ts';
import type { Entity, Field } from '../model/entity.ts';
import { allOf, negation, recordOf, variable } from './build.ts';
import { Parameters } from './parameters.ts';
import { type Read, readsOf } from './reads.ts';
import { boundOf, type ListFunction, type Search, searchOf } from './searches.ts';
import { descendants, type Node } from './tree.ts';
import { fieldOf, INTEGER } from './types.ts';

// A roll-up is a search to whose result each record adds a share that does not depend on the others:
// a sum, a count, a least or a greatest value. `exists` and `all` are counts. When one record changes,
// the new result therefore follows from the old one, and from that record's share before and after.

export interface RollUp {
  entity: Entity;
  operation: 'sum' | 'min' | 'max';
  /** For `exists` and `all`: what they give if the count is 0. */
  ifNone?: boolean;
  /** What it takes from the expression around it, by the names that `total` and `share` use. */
  parameters: Map<string, Node>;
  /** Only records whose `field` holds the parameter's value can count. Together they are a group. */
  groupedBy: { field: Field; parameter: string }[];
  /**
   * The record that a condition like `other != record` leaves out. `total` includes it, so that one
   * total serves every record of the group.
   */
  except?: Node;
  total: Node;
  /** The result if `record` were the only one in the group. */
  share: Node;
  /** What `share` depends on, and what decides which records there are. */
  reads: Read[];
  /** It is greater than that of every roll-up which `share` reads. */
  depth: number;
}

/** Whether the step treats each item by itself. */
const isItemByItem = (step: ListFunction) =>
  step.kind === 'flatten' ||
  (step.kind === 'iterate' && ['filter', 'map', 'sortBy'].includes(step.operation));

/** The last steps of a search, as steps that end in a number. */
function endingOf(last: Node, { rest }: Search) {
  if (!rest.slice(0, -1).every(isItemByItem)) return undefined;
  if (last.kind === 'aggregate') {
    if (last.operation === 'first') return undefined;
    return { steps: rest, operation: last.operation === 'size' ? 'sum' : last.operation } as const;
  }
  if (last.kind !== 'iterate' || !['exists', 'all'].includes(last.operation)) return undefined;
  const ifNone = last.operation === 'all';
  const body = ifNone ? negation(last.body) : last.body;
  const counted: ListFunction = { ...last, type: last.list.type, operation: 'filter', body };
  const size: ListFunction = { kind: 'aggregate', type: INTEGER, operation: 'size', list: counted };
  const steps = rest.length > 0 ? [...rest.slice(0, -1), counted, size] : [size];
  return { steps, operation: 'sum', ifNone } as const;
}

function derive(entities: readonly Entity[], last: Node): RollUp | undefined {
  const search = searchOf(entities)(last);
  const ending = search && endingOf(last, search);
  if (!ending) return undefined;
  const { entity, back, item } = search;
  const parameters = new Parameters(last, item);
  const groupedBy: RollUp['groupedBy'] = [];
  let { source } = search;
  if (back && source.kind === 'member') {
    const parameter = parameters.add(source.target);
    groupedBy.push({ field: back, parameter });
    source = { ...source, target: variable(parameter, source.target.type) };
  }
  let except: Node | undefined;
  const conditions = search.conditions.flatMap((written) => {
    const bound = boundOf(search, written);
    if (!except && bound?.field.name === 'id' && bound.operator === '!=') {
      except = bound.value;
      return [];
    }
    const condition = parameters.takeFrom(written);
    const value = bound?.operator === '==' && boundOf(search, condition)?.value;
    if (bound && value && value.kind === 'variable')
      groupedBy.push({ field: bound.field, parameter: value.name });
    return condition;
  });
  const steps = ending.steps.map((step) =>
    step.kind === 'iterate' ? { ...step, body: parameters.takeFrom(step.body) } : step,
  );
  if (!parameters.arePlain) return undefined;
  const [{ type }, body] = [source, allOf(conditions)];
  const over = (list: Node) =>
    steps.reduce<Node>((inner, step) => ({ ...step, list: inner }), {
      kind: 'iterate',
      operation: 'filter',
      type,
      list,
      variable: item,
      body,
    });
  const share = over({ kind: 'list', type, items: [recordOf(entity)] });
  const membership = ['id', back?.name ?? 'id'].map((name) => `${entity.name}.${name}`);
  return {
    entity,
    operation: ending.operation,
    ifNone: ending.ifNone,
    parameters: parameters.nodes,
    groupedBy,
    except,
    total: over(source),
    share,
    reads: [
      ...membership.map((key) => ({ key, path: [] })),
      ...readsOf([{ source: '', root: share }], entities),
    ],
    depth: 1 + rollUpDepth(entities)(share),
  };
}

/** The roll-up that ends with this node, if one does. */
export const rollUpOf = memoize((entities: readonly Entity[]) =>
  memoize((last: Node) => derive(entities, last)),
);

/** How deeply roll-ups are nested in an expression and in the virtual fields that it reads; 0 without any. */
export const rollUpDepth: (entities: readonly Entity[]) => (root: Node) => number = memoize(
  (entities) =>
    memoize((root: Node) => {
      let deepest = 0;
      for (const node of descendants(root)) {
        const field =
          node.kind === 'member' ? fieldOf(entities, node.target.type, node.name) : undefined;
        const compute = field?.virtual && field.compute;
        const depth = compute
          ? rollUpDepth(entities)(compute.root)
          : rollUpOf(entities)(node)?.depth;
        deepest = Math.max(deepest, depth ?? 0);
      }
      return deepest;
    }),
);
