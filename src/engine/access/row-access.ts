import { withinOf } from '../../core/access/actor.ts';
import { asStated, permissionsOf } from '../../core/access/permissions.ts';
import { memoize } from '../../core/memo.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Grant } from '../../core/model/model.ts';
import type { Row } from '../../core/values/value.ts';
import { type Context, inScope } from '../context.ts';
import { holds } from '../resolve.ts';
import { isElsewhere } from './narrowing.ts';

// Access to one record in memory, which may not be stored yet.

/** The grants for an action whose conditions hold on a record. */
export async function grantsOn(
  context: Context,
  entity: Entity,
  row: Row,
  action: string,
  among?: Grant[],
): Promise<Grant[]> {
  if (withinOf(context.actor) && (await isElsewhere(context, entity, row))) return [];
  const candidates =
    among ?? permissionsOf(context.app.model, context.actor).grantsFor(entity.name, action);
  const record = inScope(context, entity, row);
  const holding: Grant[] = [];
  for (const grant of candidates)
    if (!grant.where || (await holds(context, grant.where, { record }))) holding.push(grant);
  for (const grant of holding) context.app.observe?.(asStated(grant), true);
  return holding;
}

const namesIn = memoize(({ fields }: Entity) => new Set(fields.map(({ name }) => name)));

/** The names of the fields that the actor reads on this record; none if they cannot read it. */
export async function readableFields(
  context: Context,
  entity: Entity,
  row: Row,
): Promise<ReadonlySet<string>> {
  const permissions = permissionsOf(context.app.model, context.actor);
  const grants = await grantsOn(context, entity, row, 'read');
  if (grants.some(({ fields }) => !fields)) return namesIn(entity);
  const fields = entity.fields.filter(({ name }) =>
    grants.some((grant) => permissions.covers(grant, 'read', name)),
  );
  return new Set(fields.map((field) => field.name));
}
