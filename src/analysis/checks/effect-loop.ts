import { FUNCTIONS } from '../../core/expression/functions.ts';
import { fieldsReadBy } from '../../core/expression/reads.ts';
import { descendants, isVariable, type Node } from '../../core/expression/tree.ts';
import { traitsOfEffect } from '../../core/model/effect-kinds.ts';
import type { Entity } from '../../core/model/entity.ts';
import { type Effect, WRITE_EVENTS } from '../../core/model/lifecycle.ts';
import { findNamed, getNamed, type Model } from '../../core/model/model.ts';
import { code } from '../words.ts';
import type { CheckContext, Finding } from './context.ts';

// The effects of `on` and of transitions form a graph, whose nodes are writes such as
// `Order.create`. A circle in it is reported if nothing on the way can be seen to end it.

interface Link {
  from: string;
  to: string;
  action: string;
  effect: Effect;
}

const MOST_PATHS = 2000;

/** Whether a value differs each time that it is written, as `record.count + 1` does. */
function keepsChanging({ entities }: Model, field: string, value: Node): boolean {
  return (
    [...descendants(value)].some(
      (node) => node.kind === 'call' && ['+', '-'].includes(FUNCTIONS[node.name].written ?? ''),
    ) && fieldsReadBy(entities, value).some((read) => read.field.name === field)
  );
}

/** Whether running the effect again and again is a write each time. */
function repeats(model: Model, owner: Entity, effect: Effect): boolean {
  const { action, target, transition } = traitsOfEffect(effect);
  if (effect.when || effect.each) return false;
  // A walk up or down a tree of records comes to an end.
  if (target && effect.entity === owner.name && !isVariable(target.root, 'record')) return false;
  if (transition) {
    const { lifecycle } = getNamed(model.entities, effect.entity);
    const step = findNamed(lifecycle?.transitions ?? [], transition);
    return !step?.when && !step?.to;
  }
  return (
    action !== 'update' ||
    effect.values.some(({ field, value }) => keepsChanging(model, field, value.root))
  );
}

function linksOf(model: Model): Link[] {
  return model.entities.flatMap((entity) => {
    const { on = {}, transitions = [] } = entity.lifecycle ?? {};
    const sources = [
      ...WRITE_EVENTS.map((name) => ({ name, effects: on[name] ?? [] })),
      ...transitions,
    ];
    return sources.flatMap(({ name, effects }) =>
      effects
        .filter((effect) => repeats(model, entity, effect))
        .map((effect) => {
          const { action } = traitsOfEffect(effect);
          return {
            from: `${entity.name}.${name}`,
            to: `${effect.entity}.${action}`,
            action,
            effect,
          };
        }),
    );
  });
}

function isEndless(circle: Link[]): boolean {
  const count = (action: string) => circle.filter((link) => link.action === action).length;
  // What `on.update` writes to its own record does not run it again, and deleting runs out of records.
  if (count('update') === 1 || (count('delete') > 0 && count('create') === 0)) return false;
  return WRITE_EVENTS.some((event) => count(event) > 0);
}

export function* effectLoop({ model }: CheckContext): Iterable<Finding> {
  const links = linksOf(model);
  const paths = links.map((link): [Link, ...Link[]] => [link]);
  const reported = new Set<string>();
  for (const path of paths) {
    const [[first], end] = [path, path.at(-1)?.to];
    const nodes = path.map(({ from }) => from);
    if (end === first.from && isEndless(path) && !nodes.some((node) => reported.has(node))) {
      for (const node of nodes) reported.add(node);
      yield {
        at: first.effect.position,
        message: `These effects can set each other off without end: ${[...nodes, end].map(code).join(' → ')}.`,
        help: 'The write that starts this is refused as `LOOP`. Give one of the effects a `when` that ends it.',
      };
    }
    if (nodes.some((node) => node === end) || paths.length > MOST_PATHS) continue;
    for (const link of links) if (link.from === end) paths.push([...path, link]);
  }
}
