import type { Refusal } from '../../core/errors.ts';
import { readsOf } from '../../core/expression/reads.ts';
import type { Expression } from '../../core/expression/tree.ts';
import { findNamed, type Model } from '../../core/model/model.ts';
import type { Offer, SnapshotRow } from './snapshot.ts';

/**
 * The fields, as `Entity.field`, that the rules behind a refusal depend on. Changing one of them is
 * the likeliest way to get past it.
 */
export function causesOf({ entities }: Model, { errors }: Refusal): Set<string> {
  const causes = new Set<string>();
  function follow(expressions: (Expression | undefined)[]): void {
    for (const { key } of readsOf(expressions, entities)) {
      const [entity = '', field = ''] = key.split('.');
      if (causes.has(`${entity}.${field}`)) continue;
      causes.add(`${entity}.${field}`);
      follow([findNamed(findNamed(entities, entity)?.fields ?? [], field)?.compute]);
    }
  }
  for (const { check, when, error = 'INVALID' } of entities.flatMap(({ rules }) => rules)) {
    if (check && errors.some(({ code }) => code === error)) follow([check, when]);
  }
  return causes;
}

/** The offers that may change one of the causes. The refused record itself stays in its state. */
export function repairsAmong(
  offers: Offer[],
  { entity }: SnapshotRow,
  causes: Set<string>,
  isRefused: boolean,
): Offer[] {
  const isCause = (field: string) => causes.has(`${entity.name}.${field}`);
  return offers.filter(({ action }) => {
    const transition = findNamed(entity.lifecycle?.transitions ?? [], action);
    if (!transition)
      return action === 'update' && entity.fields.some((it) => !it.builtIn && isCause(it.name));
    if (transition.to && isRefused) return false;
    return (
      (transition.to && isCause('state')) || transition.set.some(({ field }) => isCause(field))
    );
  });
}
