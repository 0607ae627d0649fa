import { memoize } from '../memo.ts';
import type { Entity } from '../model/entity.ts';
import { variable } from './build.ts';
import { definitionOf } from './node-kinds.ts';
import { inputsOfKind } from './reads.ts';
import { newVariableName, searchOf } from './searches.ts';
import { descendants, type Node } from './tree.ts';
import { itemType } from './types.ts';

const COMPARISONS = ['compare', 'same', 'in'];

/** Replaces by parameters the parts of a search that are the same for all of its records. */
export class Parameters {
  readonly nodes = new Map<string, Node>();
  /** False if a parameter's fields are read. It may be a draft, of which its id says too little. */
  arePlain = true;
  private readonly ownVariables: Set<string>;

  constructor(last: Node, item: string) {
    const declared = [...descendants(last)].flatMap((it) => ('variable' in it ? it.variable : []));
    this.ownVariables = new Set([item, ...declared]);
  }

  add(node: Node): string {
    const name = newVariableName();
    this.nodes.set(name, node);
    return name;
  }

  takeFrom(node: Node, parent?: Node): Node {
    const variables = inputsOfKind(node, 'variable');
    if (variables.length === 0) return node;
    if (variables.some(({ name }) => this.ownVariables.has(name)))
      return definitionOf(node).mapChildren(node, (child) => this.takeFrom(child, node));
    const { kind } = itemType(node.type);
    const isOnlyCompared = COMPARISONS.includes(parent?.kind ?? '');
    if (['line', 'object', 'dynamic'].includes(kind) || (kind === 'record' && !isOnlyCompared))
      this.arePlain = false;
    return variable(this.add(node), node.type);
  }
}

/** An expression that reads no variable but its parameters, and where each of those comes from. */
export interface Parameterized {
  root: Node;
  parameters: Map<string, Node>;
}

/** The search that ends with this node, with parameters for what it takes from around it. */
export const parameterizedOf = memoize((entities: readonly Entity[]) =>
  memoize((last: Node): Parameterized | undefined => {
    const search = searchOf(entities)(last);
    if (!search) return undefined;
    const parameters = new Parameters(last, search.item);
    function chain(step: Node): Node {
      if (step.kind === 'member')
        return { ...step, target: variable(parameters.add(step.target), step.target.type) };
      const list = 'list' in step && step.list;
      return definitionOf(step).mapChildren(step, (child) =>
        child === list ? chain(child) : parameters.takeFrom(child, step),
      );
    }
    const root = chain(last);
    return parameters.arePlain ? { root, parameters: parameters.nodes } : undefined;
  }),
);
