import { FILTER_STEPS } from '../budget.ts';
import { FUNCTIONS } from './functions.ts';
import { NODE_KINDS } from './node-kinds.ts';
import { childrenOf, descendants, type Node } from './tree.ts';

export const VIEWER_LIMITS = { characters: 2000, hops: 3 };

const isListFunction = (node: Node) => NODE_KINDS[node.kind].isListFunction;

/** Says which limit on requests and screens an expression breaks. */
export function viewerFault(root: Node): string | undefined {
  let longest = 0;
  /** How many references lie between the variables and the value of `node`. */
  function distance(node: Node, variables: Map<string, number>): number {
    if (node.kind === 'variable') return variables.get(node.name) ?? 0;
    if (node.kind === 'member') {
      const hops = distance(node.target, variables);
      if (node.name !== 'id') longest = Math.max(longest, hops);
      const held = node.type.kind === 'list' ? node.type.item : node.type;
      return held.kind === 'record' ? hops + 1 : hops;
    }
    if (node.kind === 'iterate') {
      const hops = distance(node.list, variables);
      const mapped = distance(node.body, new Map(variables).set(node.variable, hops));
      return node.operation === 'map' ? mapped : hops;
    }
    return Math.max(0, ...childrenOf(node).map((child) => distance(child, variables)));
  }
  distance(root, new Map());
  if (longest > VIEWER_LIMITS.hops)
    return `A filter follows at most ${VIEWER_LIMITS.hops} references in a row.`;
  for (const node of descendants(root)) {
    if (node.kind === 'entity') return `A filter cannot name the list of all ${node.name} records.`;
    if (node.kind === 'iterate' && [...descendants(node.body)].some(isListFunction)) {
      return 'A filter cannot use one list function inside another.';
    }
  }
  return undefined;
}

/** What is charged for a function that goes day by day, since its days are not known yet. */
const ASSUMED_LOOP_STEPS = 200;

function stepsOf(node: Node): number {
  if (node.kind !== 'call') return 1;
  const { steps, goesDayByDay } = FUNCTIONS[node.name];
  return steps + (goesDayByDay ? ASSUMED_LOOP_STEPS : 0);
}

/**
 * How many dates a filter may go through for one record: the more its list functions do with each
 * item, the fewer. It is worked out beforehand, since PostgreSQL cannot count steps as it goes.
 */
export function mostDatesIn(filter: Node): number {
  const bodies = [...descendants(filter)].flatMap((node) =>
    node.kind === 'iterate' ? [...descendants(node.body)] : [],
  );
  return Math.floor(FILTER_STEPS / bodies.reduce((sum, node) => sum + stepsOf(node), 0));
}

/** Whether an expression may be refused for what a record holds. */
export function canFail(root: Node): boolean {
  return [...descendants(root)].some(
    (node) =>
      (node.kind === 'call' ? FUNCTIONS[node.name] : NODE_KINDS[node.kind]).canFail &&
      [...descendants(node)].some((part) => part.kind === 'variable'),
  );
}
