import { setImmediate } from 'node:timers/promises';
import { permissionsOf } from '../../core/access/permissions.ts';
import type { RecordView } from '../../core/api/records.ts';
import { refusal } from '../../core/errors.ts';
import { sharedAmountsIn } from '../../core/model/amounts.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed, getNamed } from '../../core/model/model.ts';
import type { Context } from '../../engine/context.ts';
import { Query } from '../../engine/query.ts';
import { amongIds } from '../../engine/read/by-id.ts';
import { requireReadGrant } from '../../engine/read/filter.ts';
import { Presenter } from '../../engine/read/presenter.ts';
import { selectView } from '../../engine/read/view.ts';
import { LARGEST_PAGE } from '../../store/row-collector.ts';
import { TRUE } from '../../store/sql/logic.ts';
import { Selection } from '../../store/sql/selection.ts';
import { exportedIds, type SortedFilter } from './ids.ts';

export interface View extends SortedFilter {
  /** By default, all. */
  fields?: string[];
}

const RECORDS_AT_ONCE = 250;

/** The fields that this actor can export from at least some records. */
export function exportedFields(context: Context, entity: Entity, wanted?: string[]): Field[] {
  const permissions = permissionsOf(context.app.model, context.actor);
  const grants = permissions.grantsFor(entity.name, 'export');
  if (grants.length === 0) throw refusal('FORBIDDEN', (m) => m.imports.mayNotExport(entity.plural));
  requireReadGrant(context, entity);
  const named = [...new Set(wanted)].map((name) => {
    const field = findNamed(entity.fields, name);
    if (field) return field;
    throw refusal(
      'BAD_REQUEST',
      (m) => m.imports.noExportField(entity.name, name.slice(0, 100)),
      'fields',
    );
  });
  const fields = (wanted ? named : entity.fields).filter(
    ({ name }) =>
      permissions.covering(entity.name, 'read', name).length > 0 &&
      grants.some((grant) => permissions.covers(grant, 'read', name)),
  );
  if (fields.length === 0) throw refusal('FORBIDDEN', (m) => m.imports.noExportableFields);
  return fields;
}

/** Reads records as the API shows them, less the fields that no export grant covers on each. */
function readerOf(context: Context, entity: Entity, fields: Field[]) {
  const permissions = permissionsOf(context.app.model, context.actor);
  const query = new Query(context);
  const [{ row, source }, selection] = [
    amongIds(query, entity.name),
    new Selection(query.compiler),
  ];
  const makeView = selectView(query, selection, entity, row);
  const grants = permissions.grantsFor(entity.name, 'export').map((grant) => ({
    covered: new Set(entity.fields.filter(({ name }) => permissions.covers(grant, 'read', name))),
    holds: selection.flag(
      grant.where
        ? query.compiler.unrestricted().condition(grant.where.root, { record: row })
        : TRUE,
    ),
  }));
  const sql = `SELECT ${selection.sql} ${source}`;
  const wanted = new Set(fields);
  async function present(ids: string[], rows: unknown[][]): Promise<RecordView[]> {
    const presenter = new Presenter(context);
    const made = rows.map((cells) => ({
      view: makeView(cells, presenter),
      holding: grants.filter(({ holds }) => holds(cells)),
    }));
    await presenter.finish();
    const views = new Map<string, RecordView>();
    for (const { view, holding } of made) {
      if (holding.length > 0) views.set(view.id, view);
      for (const field of entity.fields) {
        const isCovered = holding.some(({ covered }) => covered.has(field));
        // A title may be made of what is withheld.
        if (!isCovered && field.name in view) view._title = entity.label;
        if (field.name !== 'id' && !(isCovered && wanted.has(field))) delete view[field.name];
      }
      for (const { name, field, within, path } of sharedAmountsIn(entity.fields)) {
        const source = getNamed(entity.fields, path[0]);
        const isCovered = holding.some(({ covered }) => covered.has(source));
        if (!isCovered || !Object.hasOwn(view, (within ?? field).name))
          delete view._currencies?.[name];
      }
    }
    return ids.flatMap((id) => views.get(id) ?? []);
  }
  // Records that are too large to hold at once are read again in smaller batches.
  return async function* read(ids: string[]): AsyncGenerator<RecordView[]> {
    await setImmediate();
    const { rows, isCut } = await query.runUpTo(LARGEST_PAGE, context, sql, {
      ids: JSON.stringify(ids),
    });
    if (!isCut) return yield present(ids, rows);
    const fitting = Math.ceil(rows.splice(0).length / 2);
    for (let at = 0; at < ids.length; at += fitting) yield* read(ids.slice(at, at + fitting));
  };
}

/** The records of a view, a batch at a time. A faulty view is refused before the first. */
export async function exportedRecords(
  context: Context,
  entity: Entity,
  view: View,
  fields: Field[],
): Promise<AsyncGenerator<RecordView[]>> {
  const read = readerOf(context, entity, fields);
  const batches = await exportedIds(context, entity, view);
  return (async function* () {
    for await (const ids of batches) {
      for (let at = 0; at < ids.length; at += RECORDS_AT_ONCE)
        yield* read(ids.slice(at, at + RECORDS_AT_ONCE));
      await setImmediate();
    }
  })();
}
