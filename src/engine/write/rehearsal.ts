import { fieldsReadBy, readsOf } from '../../core/expression/reads.ts';
import { type Expression, mentions } from '../../core/expression/tree.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Transition } from '../../core/model/lifecycle.ts';
import type { WriteContext } from './write-context.ts';

// Before a transition's `ask` is sent, the write is rehearsed without the answer and rolled back. All
// that does not depend on the answer is checked, so no call is made for a write that must fail.

/** Ends a rehearsal, without a fault, at the first effect that depends on the answer. */
export class NeedsAnswer extends Error {}

/** The fields whose values are not known without the answer, named as `Entity.field`. */
export function unknownWithoutAnswer(
  entities: Entity[],
  entity: Entity,
  transition: Transition,
): Set<string> {
  const names = new Set(
    transition.set
      .filter(({ value }) => mentions(value.root, 'response'))
      .map(({ field }) => field),
  );
  const depends = (part?: Expression) =>
    part !== undefined &&
    (mentions(part.root, 'response') ||
      fieldsReadBy(entities, part.root).some(
        ({ field }) => entity.fields.includes(field) && names.has(field.name),
      ));
  if (transition.to?.some(({ when }) => depends(when))) names.add('state').add('stateSince');
  for (const { name, compute, fields = [] } of entity.fields)
    if ([compute, ...fields.map((cell) => cell.compute)].some(depends)) names.add(name);
  return new Set([...names].map((name) => `${entity.name}.${name}`));
}

/** Whether a rehearsal cannot tell the value of one of these. Outside a rehearsal it is false. */
export function needsAnswer(
  { app, unknown }: WriteContext,
  ...parts: (Expression | null | undefined)[]
): boolean {
  if (!unknown) return false;
  const given = parts.filter((part) => part !== undefined && part !== null);
  return (
    given.some(({ root }) => mentions(root, 'response')) ||
    readsOf(given, app.model.entities).some(({ key }) => unknown.has(key.split('.', 2).join('.')))
  );
}
