import type { RecordView } from '../../core/api/records.ts';
import type { Entity } from '../../core/model/entity.ts';
import { automaticOf } from '../../core/model/lifecycle.ts';
import { isStorable } from '../../core/values/text.ts';
import { and, FALSE, TRUE } from '../../store/sql/logic.ts';
import { Selection } from '../../store/sql/selection.ts';
import { timersTable } from '../../store/tables/timers.ts';
import { type Context, notFound } from '../context.ts';
import { planned } from '../query.ts';
import { readByIds, withId } from './by-id.ts';
import { Presenter } from './presenter.ts';
import { selectView } from './view.ts';

/** Costs a lookup only in the states that an automatic transition leaves. */
function heldUpCondition(entity: Entity, row: string): string {
  const automatic = automaticOf(entity);
  if (automatic.length === 0) return FALSE;
  const states = automatic.flatMap(({ from }) => from.map((state) => `'${state}'`));
  const inStates = states.length > 0 ? `${row}.state IN (${states.join(', ')})` : TRUE;
  return and(inStates, timersTable.hasRefusedAutomatic(`${row}.id`));
}

/** `ifHeldUp` is called if an automatic transition was refused on the record. */
export async function findRecord(
  context: Context,
  entity: Entity,
  id: string,
  ifHeldUp?: (view: RecordView) => Promise<void>,
): Promise<RecordView | undefined> {
  if (!isStorable(id)) return undefined;
  const key = `get ${entity.name} ${ifHeldUp !== undefined}`;
  const { query, sql, makeView, isHeldUp } = planned(context, key, (query) => {
    const [{ row, source }, selection] = [withId(query, entity), new Selection(query.compiler)];
    const makeView = selectView(query, selection, entity, row);
    const isHeldUp = selection.flag(ifHeldUp ? heldUpCondition(entity, row.alias) : FALSE);
    return { query, makeView, isHeldUp, sql: `SELECT ${selection.sql} ${source}` };
  });
  const [cells] = await query.run(context, sql, { id });
  if (!cells) return undefined;
  const presenter = new Presenter(context);
  const view = makeView(cells, presenter);
  await presenter.finish();
  if (isHeldUp(cells)) await ifHeldUp?.(view);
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
  const { rows } = await readByIds(context, 'ids', entity, ids, (_, row) => ({
    columns: `${row.alias}.id`,
  }));
  return new Set(rows.map(([id]) => id as string));
}
