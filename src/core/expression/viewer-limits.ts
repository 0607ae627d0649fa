import { FILTER_STEPS } from '../budget.ts';
import { type FunctionName, stepsOfCall } from './functions.ts';
import { childrenOf, descendants, type Node } from './tree.ts';

export const VIEWER_LIMITS = { characters: 2000, hops: 3 };

const isListFunction = (node: Node) => ['iterate', 'aggregate', 'join'].includes(node.kind);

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

/** These go day by day, and how many days is only known when they run. */
const DAY_BY_DAY: FunctionName[] = ['dates', 'addBusinessTime', 'businessTimeBetween'];
const ASSUMED_LOOP_STEPS = 200;

function stepsOf(node: Node): number {
  if (node.kind !== 'call') return 1;
  return stepsOfCall(node.name) + (DAY_BY_DAY.includes(node.name) ? ASSUMED_LOOP_STEPS : 0);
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

/** These are refused when their values are too large. */
const FALLIBLE: FunctionName[] = ['dates', 'concat', 'multiply', 'divide', 'matches'];

/** Whether an expression may be refused for what a record holds. */
export function canFail(root: Node): boolean {
  return [...descendants(root)].some(
    (node) =>
      (node.kind === 'join' || (node.kind === 'call' && FALLIBLE.includes(node.name))) &&
      [...descendants(node)].some((part) => part.kind === 'variable'),
  );
}
