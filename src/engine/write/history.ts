import { linkOf, personOf } from '../../core/access/actor.ts';
import type { HistoryItem } from '../../core/api/records.ts';
import { emptyValue } from '../../core/fields/read-value.ts';
import { writeValue } from '../../core/fields/write-value.ts';
import { memoize } from '../../core/memo.ts';
import type { Entity } from '../../core/model/entity.ts';
import { unchanged } from '../../core/values/value.ts';
import { isStored } from '../../store/schema/names.ts';
import { historyTable } from '../../store/tables/history.ts';
import type { Step, WriteContext } from './write-context.ts';

/** The built-in fields that history lists among the changes. The others are columns of the history entry. */
const KEPT_BUILT_INS = ['number', 'state'];

const keptFields = memoize((entity: Entity) =>
  entity.fields.filter(
    (field) =>
      isStored(field) && (field.builtIn !== 'record' || KEPT_BUILT_INS.includes(field.name)),
  ),
);

/**
 * Adds the step to the record's history. A deleted record keeps its history, with the deletion as
 * its last entry.
 */
export async function addHistory(
  writing: WriteContext,
  { entity, action, before, after }: Step,
): Promise<void> {
  const changes: HistoryItem['changes'] = {};
  for (const field of keptFields(entity)) {
    const from = before?.[field.name] ?? null;
    const to = after[field.name] ?? null;
    if (unchanged(before ? from : emptyValue(field), to)) continue;
    changes[field.name] = { from: writeValue(from, field), to: writeValue(to, field) };
  }
  await historyTable.insert(writing.transaction, {
    record: after.id,
    version: Number(after.version) + (action === 'delete' ? 1 : 0),
    entity: entity.name,
    at: writing.now,
    person: personOf(writing.actor)?.id ?? null,
    by_link: linkOf(writing.actor) ? 1 : null,
    action,
    changes: JSON.stringify(changes),
  });
}
