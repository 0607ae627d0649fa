import type { RecordView } from '../../core/api/records.ts';
import { recordType } from '../../core/expression/types.ts';
import type { Entity } from '../../core/model/entity.ts';
import { isStorable } from '../../core/values/text.ts';
import { and } from '../../store/sql/logic.ts';
import { rowsOf } from '../../store/sql/members.ts';
import { Selection } from '../../store/sql/selection.ts';
import type { TableRow } from '../../store/sql/term.ts';
import { type Context, notFound } from '../context.ts';
import { planned, type Query } from '../query.ts';
import { amongIds, Presenter } from './presenter.ts';
import { selectView } from './view.ts';

/** Selects from the record that is bound as `id`, if it can be read. */
export function withId(
  query: Query,
  entity: Pick<Entity, 'name'>,
): { row: TableRow; source: string } {
  const { from, where, item } = rowsOf(query.compiler, recordType(entity.name));
  const isIt = `${item.alias}.id = ${query.statement.slot('id', item.type)}`;
  return { row: item, source: `FROM ${from} WHERE ${and(isIt, ...where)}` };
}

export async function findRecord(
  context: Context,
  entity: Entity,
  id: string,
): Promise<RecordView | undefined> {
  if (!isStorable(id)) return undefined;
  const { query, sql, makeView } = planned(context, `get ${entity.name}`, (query) => {
    const [{ row, source }, selection] = [withId(query, entity), new Selection(query.compiler)];
    const makeView = selectView(query, selection, entity, row);
    return { query, makeView, sql: `SELECT ${selection.sql} ${source}` };
  });
  const [cells] = await query.run(context, sql, { id });
  if (!cells) return undefined;
  const presenter = new Presenter(context);
  const view = makeView(cells, presenter);
  await presenter.finish();
  return view;
}

export async function getRecord(context: Context, entity: Entity, id: string): Promise<RecordView> {
  const view = await findRecord(context, entity, id);
  if (!view) throw notFound(entity);
  return view;
}

/** Those of the ids whose records exist for this actor. */
export async function readableIds(
  context: Context,
  entity: string,
  ids: string[],
): Promise<Set<string>> {
  const [id = null] = ids;
  const isSingle = ids.length === 1;
  const { query, sql } = planned(context, `${isSingle ? 'id' : 'ids'} ${entity}`, (query) => {
    const { row, source } = isSingle ? withId(query, { name: entity }) : amongIds(query, entity);
    return { query, sql: `SELECT ${row.alias}.id ${source}` };
  });
  const rows = await query.run(context, sql, isSingle ? { id } : { ids: JSON.stringify(ids) });
  return new Set(rows.map(([id]) => id as string));
}
