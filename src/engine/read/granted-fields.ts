import type { Entity, Field } from '../../core/model/entity.ts';
import { isStorable } from '../../core/values/text.ts';
import { Selection } from '../../store/sql/selection.ts';
import type { Context } from '../context.ts';
import { planned } from '../query.ts';
import { withId } from './by-id.ts';

/** The fields of a stored record on which the actor is granted `action`. Undefined if they cannot read it. */
export async function grantedFields(
  context: Context,
  entity: Entity,
  id: string,
  action: string,
): Promise<Field[] | undefined> {
  if (!isStorable(id)) return undefined;
  const { query, sql, fields } = planned(context, `fields ${action} ${entity.name}`, (query) => {
    const { compiler, viewer } = query;
    const [{ row, source }, selection] = [withId(query, entity), new Selection(compiler)];
    selection.raw(`${row.alias}.id`);
    const fields = entity.fields.map((field) => ({
      field,
      isGranted: selection.flag(viewer.grantedField(compiler, row, action, field.name)),
    }));
    return { query, fields, sql: `SELECT ${selection.sql} ${source}` };
  });
  const [cells] = await query.run(context, sql, { id });
  return cells && fields.filter(({ isGranted }) => isGranted(cells)).map(({ field }) => field);
}
