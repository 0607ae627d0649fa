import type { HistoryItem, LineView } from '../../core/api/records.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import { emptyValue, readValue } from '../../core/fields/read-value.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { own, type Row, type Value } from '../../core/values/value.ts';
import { isStored } from '../../store/schema/names.ts';
import type { HistoryRow } from '../../store/tables/history.ts';
import type { App } from '../context.ts';
import { historyAfter } from './history-batches.ts';

const ENTRIES_AT_ONCE = 500;

function revive(json: unknown, field: Field): Value {
  if (!field.fields) {
    const value = readValue(json, field, true);
    return value instanceof FieldFault ? emptyValue(field) : value;
  }
  const cells = field.fields.filter(isStored);
  return ((json ?? []) as LineView[]).map((line) => ({
    id: line.id,
    ...Object.fromEntries(cells.map((cell) => [cell.name, revive(own(line, cell.name), cell)])),
  }));
}

/** A record as it was before a version, replayed from its history. For deciding access, never for showing. */
export async function rowBefore(
  app: App,
  entity: Entity,
  id: string,
  version: number,
): Promise<Row> {
  const latest: HistoryItem['changes'] = {};
  let first: HistoryRow | undefined;
  let last: HistoryRow | undefined;
  for await (const entries of historyAfter(app.database, id, 0, ENTRIES_AT_ONCE)) {
    for (const entry of entries.filter((it) => it.version < version)) {
      Object.assign(latest, JSON.parse(entry.changes));
      [first, last] = [first ?? entry, entry];
    }
  }
  return {
    ...Object.fromEntries(
      entity.fields
        .filter(isStored)
        .map((field) => [field.name, revive(own(latest, field.name)?.to, field)]),
    ),
    id,
    version: Decimal.from(version - 1),
    createdAt: first?.at ?? null,
    createdBy: first?.person ?? null,
    updatedAt: last?.at ?? null,
    updatedBy: last?.person ?? null,
  };
}
