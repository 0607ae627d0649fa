import { personOf } from '../../core/access/actor.ts';
import { emptyValue } from '../../core/fields/read-value.ts';
import { writeValue } from '../../core/fields/write-value.ts';
import { unchanged } from '../../core/values/value.ts';
import { insertRow } from '../../store/database.ts';
import { isStored } from '../../store/schema/names.ts';
import type { Step, Writing } from './writing.ts';

/** The other built-in fields are the entry's own columns. */
const KEPT_BUILT_INS = ['number', 'state'];

/** A deleted record's history stays, closed by an entry of its own. */
export async function addHistory(
  writing: Writing,
  { entity, action, before, after }: Step,
): Promise<void> {
  const changes = entity.fields
    .filter(
      (field) =>
        isStored(field) && (field.builtIn !== 'record' || KEPT_BUILT_INS.includes(field.name)),
    )
    .filter(
      (field) => !unchanged(before ? before[field.name] : emptyValue(field), after[field.name]),
    )
    .map((field) => {
      const [from, to] = [before, after].map((row) => writeValue(row?.[field.name] ?? null, field));
      return [field.name, { from, to }];
    });
  await insertRow(writing.transaction, 'nf_history', {
    record: after.id,
    version: Number(after.version) + (action === 'delete' ? 1 : 0),
    entity: entity.name,
    at: writing.now,
    person: personOf(writing.actor)?.id ?? null,
    action,
    changes: JSON.stringify(Object.fromEntries(changes)),
  });
}
