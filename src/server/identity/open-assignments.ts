import type { OpenAssignment } from '../../core/api/identity.ts';
import { hasRows, isList, isReference } from '../../core/fields/traits.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { hasStates } from '../../core/model/lifecycle.ts';
import { type App, contextOf } from '../../engine/context.ts';
import { listRecords } from '../../engine/read/list.ts';

/** A condition that holds where a field, or a column of its lines, names `person`. */
function naming(field: Field, owner: string): string | undefined {
  const path = `${owner}.${field.name}`;
  if (hasRows(field)) {
    const columns = (field.fields ?? []).flatMap((column) => naming(column, 'row') ?? []);
    return columns.length > 0 ? `${path}.exists(row, ${columns.join(' || ')})` : undefined;
  }
  if (field.to !== 'User' || field.builtIn) return undefined;
  if (!isReference(field)) return undefined;
  return isList(field) ? `person in ${path}` : `${path} == person`;
}

function unfinished({ name, lifecycle }: Entity): string[] {
  const ends = lifecycle?.states.filter((state) => state.final) ?? [];
  return [
    ...ends.map((state) => `record.state != '${state.name}'`),
    ...(name === 'User' ? ['record.active'] : []),
  ];
}

/**
 * Counts the unfinished records that name a person. It shows none, since an administrator may not
 * be allowed to read them.
 */
export async function openAssignments(app: App, id: string): Promise<OpenAssignment[]> {
  const context = contextOf(app, 'system');
  const held: OpenAssignment[] = [];
  for (const entity of app.model.entities) {
    for (const field of entity.fields) {
      const condition = naming(field, 'record');
      // On a record that has no states, such a field only says who wrote it.
      if (!condition || (!hasStates(entity) && field.readonly && !field.compute)) continue;
      const { count } = await listRecords(context, entity, {
        where: [condition, ...unfinished(entity)].join(' && '),
        records: { person: { entity: 'User', id } },
        limit: 1,
        count: true,
      });
      if (!count) continue;
      const labels = { entityLabel: entity.plural, fieldLabel: field.label };
      held.push({ entity: entity.name, field: field.name, ...labels, count });
    }
  }
  return held;
}
