import type { Expression } from '../../core/expression/tree.ts';
import { describeType } from '../../core/expression/types.ts';
import type { Mapping, YamlNode } from '../yaml/node.ts';
import { forEachOf, type Scope } from './context.ts';
import { expressionOf, FAULTY } from './expressions.ts';

// `{ each: list, values }` repeats `values` for every item of a list.

interface Repetition {
  each: YamlNode;
  values: YamlNode;
}

const memberOf = ({ entries }: Mapping, name: string) =>
  entries.find(({ key }) => key.value === name)?.value;

/** The two parts of a map that has the keys `each` and `values`, and no other. */
export function repetitionIn(node: YamlNode): Repetition | undefined {
  if (node.kind !== 'mapping' || node.entries.length !== 2) return undefined;
  const [each, values] = [memberOf(node, 'each'), memberOf(node, 'values')];
  return each && values && { each, values };
}

/** The list that `each` names, and the scope in which `item` is one of its items. */
export function itemsFrom(
  outer: Scope,
  node: YamlNode,
): { list: Expression; scope: Scope } | undefined {
  const { reporter } = outer.context;
  if (node.kind === 'faulty') return undefined;
  if (node.kind !== 'scalar') {
    const help = 'Put a list that is written out in quotes, as in "[1, 2, 3]".';
    return reporter.error(node.span, 'wrong-shape', '`each` takes an expression.', help);
  }
  const list = expressionOf(outer, node);
  if (list === FAULTY) return undefined;
  const { type } = list.root;
  if (type.kind === 'list') return { list, scope: forEachOf(outer, list.root) };
  const message = `\`each\` takes a list, but this is ${describeType(type)}.`;
  return reporter.error(node.span, 'type-mismatch', message);
}
