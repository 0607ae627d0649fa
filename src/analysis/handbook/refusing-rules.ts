import { readsOf } from '../../core/expression/reads.ts';
import { isInverse } from '../../core/fields/traits.ts';
import { traitsOfEffect } from '../../core/model/effect-kinds.ts';
import type { Entity, Rule } from '../../core/model/entity.ts';
import { WRITE_EVENTS, type WriteEvent } from '../../core/model/lifecycle.ts';
import { findNamed, getNamed } from '../../core/model/model.ts';

// Which rules can refuse a person. A write reaches beyond its own record: through its effects,
// through `onDelete`, and to the rules of the records that have it among their `related` ones.

/** A create, update, delete or transition of some record of an entity. */
interface Step {
  entity: string;
  action: string;
}

function stepsAfter(entities: Entity[], { entity, action }: Step): Step[] {
  const { lifecycle } = getNamed(entities, entity);
  const effects =
    findNamed(lifecycle?.transitions ?? [], action)?.effects ??
    lifecycle?.on?.[action as WriteEvent];
  const steps = (effects ?? []).map((it) => ({
    entity: it.entity,
    action: traitsOfEffect(it).action,
  }));
  if (action !== 'delete') return steps;
  for (const { name, fields } of entities) {
    for (const field of fields.flatMap((top) => [top, ...(top.fields ?? [])])) {
      if (field.to !== entity || !field.onDelete || field.onDelete === 'refuse') continue;
      const isDeleted = field.onDelete === 'cascade' && fields.includes(field);
      steps.push({ entity: name, action: isDeleted ? 'delete' : 'update' });
    }
  }
  return steps;
}

/** The steps that a person may take, and all that those set off in the same write. */
function stepsReached(
  entities: Entity[],
  may: (entity: string, action: string) => boolean,
): Step[] {
  const steps = entities.flatMap(({ name: entity, lifecycle }) =>
    [...WRITE_EVENTS, ...(lifecycle?.transitions.map(({ name }) => name) ?? [])]
      .filter((action) => may(entity, action))
      .map((action): Step => ({ entity, action })),
  );
  const keyOf = ({ entity, action }: Step) => `${entity}.${action}`;
  const reached = new Map(steps.map((step) => [keyOf(step), step]));
  // A map also visits what is added to it along the way.
  for (const step of reached.values())
    for (const next of stepsAfter(entities, step)) reached.set(keyOf(next), next);
  return [...reached.values()];
}

/** The entities whose records a rule reads through `related` fields. Writing one checks it again. */
function relatedTo(entities: Entity[], { check, when }: Rule): string[] {
  return readsOf([check, when], entities)
    .filter(({ path }) => path?.length && path.every(({ fields }) => fields.some(isInverse)))
    .flatMap(({ key }) => key.split('.', 1));
}

export function rulesThatCanRefuse(
  entities: Entity[],
  may: (entity: string, action: string) => boolean,
): Set<Rule> {
  const steps = stepsReached(entities, may);
  function isChecked(entity: Entity, rule: Rule): boolean {
    const own = steps.filter((step) => step.entity === entity.name).map(({ action }) => action);
    if (rule.on) return rule.on.some((action) => own.includes(action));
    const related = relatedTo(entities, rule);
    return (
      own.some((action) => action !== 'delete') || steps.some((it) => related.includes(it.entity))
    );
  }
  return new Set(
    entities.flatMap((entity) =>
      entity.rules.filter((rule) => rule.check && isChecked(entity, rule)),
    ),
  );
}
