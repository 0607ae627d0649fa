import type { BuiltInFunction } from '../../core/expression/function-definition.ts';
import { FUNCTIONS } from '../../core/expression/functions.ts';
import { descendants, type Expression, type Node } from '../../core/expression/tree.ts';
import { fieldOf } from '../../core/expression/types.ts';
import { memoize } from '../../core/memo.ts';
import type { Calendar, Model } from '../../core/model/model.ts';
import { digest } from './names.ts';

/** The settings that a function depends on. Their order is part of every stored fingerprint. */
const SETTINGS: Record<BuiltInFunction['calendar'], (calendar: Calendar) => unknown> = {
  none: () => undefined,
  zone: ({ timezone }) => timezone,
  business: ({ timezone, workdays, hours, holidays }) => [timezone, workdays, hours, holidays],
};

/** What a node's value depends on that neither the source text nor stored data shows. */
function hiddenInput(model: Model, node: Node): unknown {
  if (node.kind === 'literal') return node.value;
  if (node.kind === 'call') return SETTINGS[FUNCTIONS[node.name].calendar](model.purpose);
  if (node.kind !== 'member') return undefined;
  const compute = fieldOf(model.entities, node.target.type, node.name)?.compute;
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
