import { anyHolds, isAvailable, permissionsOfAnyone } from '../audience.ts';
import { allOf, inStates } from '../logic/nodes.ts';
import { code } from '../words.ts';
import type { CheckContext, Finding, LifecycleEntity } from './context.ts';
import { edgesOf } from './edges.ts';

/**
 * Where no state is final, the work on a record is not meant to end. It is then enough that
 * someone can edit it, as with a published article.
 */
async function isEditedForGood(context: CheckContext, entity: LifecycleEntity, state: string) {
  if (entity.lifecycle.states.some(({ final }) => final)) return false;
  const everyone = permissionsOfAnyone(context.model);
  const isOpen = allOf([inStates(entity, [state]), isAvailable(entity, 'update')]);
  const granted = context.hasRoles ? [anyHolds(everyone.grantsFor(entity.name, 'update'))] : [];
  return !(await context.isNever(allOf([isOpen, ...granted])));
}

export async function* deadEnd(context: CheckContext): AsyncIterable<Finding> {
  for (const entity of context.lifecycleEntities) {
    const edges = await edgesOf(context, entity);
    for (const { name, final, position } of entity.lifecycle.states) {
      if (final || edges.some(({ from }) => from === name)) continue;
      if (await isEditedForGood(context, entity, name)) continue;
      yield {
        at: position,
        message: `The state ${code(name)} of ${entity.name} is not final, and has no way out.`,
        help: 'Mark it `final: true`, or let a role, a timer, an effect or a call move records on. If they are meant to be edited here for good, write `editable: true`.',
      };
    }
  }
}
