import { withinOf } from '../../core/access/actor.ts';
import { organisationIdOf } from '../../core/access/organisations.ts';
import type { Entity } from '../../core/model/entity.ts';
import { getNamed } from '../../core/model/model.ts';
import type { Values } from '../../core/values/value.ts';
import { organisationsOf } from '../../store/rows.ts';
import type { Context } from '../context.ts';

// A request may be narrowed to one organisation. What is within another then does not exist for it,
// whichever role grants it. `SqlViewer` does the same in SQL.

/** A row that is new, or was put together from history, has its parent's organisation. */
export async function organisationOfRow(
  { app, reader }: Context,
  entity: Entity,
  row: Values,
): Promise<string | null> {
  const known = organisationIdOf(entity, row);
  const [step = ''] = entity.within?.path ?? [];
  const id = row[step];
  if (known || typeof id !== 'string') return known;
  const parent = getNamed(app.model.entities, getNamed(entity.fields, step).to ?? '');
  return (await organisationsOf(reader, parent, [id])).get(id) ?? null;
}

/** Whether the row is within another organisation than the one that the actor has chosen. */
export async function isElsewhere(context: Context, entity: Entity, row: Values): Promise<boolean> {
  const within = withinOf(context.actor);
  return (
    within !== undefined && within !== ((await organisationOfRow(context, entity, row)) ?? within)
  );
}
