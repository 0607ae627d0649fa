import { usesCalendar } from '../../core/expression/functions.ts';
import { descendants, type Expression, type Node } from '../../core/expression/tree.ts';
import { memoize } from '../../core/memo.ts';
import { findNamed, type Model } from '../../core/model/model.ts';
import { fieldsOf } from '../sql/members.ts';
import { digest } from './names.ts';

/** What a node's value depends on that neither the source text nor stored data shows. */
function hiddenInput(model: Model, node: Node): unknown {
  const { timezone, workdays, hours, holidays } = model.purpose;
  if (node.kind === 'literal') return node.value;
  if (node.kind === 'call' && usesCalendar(node.name))
    return /business/i.test(node.name) ? [timezone, workdays, hours, holidays] : timezone;
  if (node.kind !== 'member') return undefined;
  const compute = findNamed(fieldsOf(model, node.target.type), node.name)?.compute;
  return compute && fingerprints(model)(compute);
}

const fingerprints = memoize((model: Model) =>
  memoize(({ source, root }: Expression): string => {
    const inputs = [...descendants(root)].map((node) => hiddenInput(model, node));
    return digest(JSON.stringify([source, root.type, inputs]));
  }),
);

/**
 * Changes whenever these expressions could give other results for the same data: with their text,
 * a constant, the calendar, or a computed field that they read.
 */
export function fingerprint(
  model: Model,
  expressions: (Expression | undefined)[],
  settings?: unknown,
): string {
  const parts = expressions.map((expression) => expression && fingerprints(model)(expression));
  return digest(JSON.stringify([parts, settings]));
}
