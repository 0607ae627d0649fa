import type { Entity } from '../../core/model/entity.ts';
import type { Row } from '../../core/values/value.ts';
import { deleteRow, saveRow } from '../../store/save-row.ts';
import { changedKeys } from './dependents.ts';
import type { WriteContext } from './write-context.ts';

// The write path changes record tables only through these two, so that its roll-ups stay right.

/** `before` is the row as the database has it now. */
export function saveRecord(
  { transaction, rollUps }: WriteContext,
  entity: Entity,
  before: Row | undefined,
  after: Row,
): Promise<void> {
  const keys = () =>
    changedKeys({ entity, action: 'update', before: before ?? null, after, input: null });
  const save = () => saveRow(transaction, entity, before, after);
  return rollUps ? rollUps.change({ entity, id: after.id, before, after, keys }, save) : save();
}

export function removeRecord(
  { transaction, rollUps }: WriteContext,
  entity: Entity,
  before: Row,
): Promise<void> {
  const keys = () => changedKeys({ entity, action: 'delete', before, after: before, input: null });
  const remove = () => deleteRow(transaction, entity, before.id);
  return rollUps ? rollUps.change({ entity, id: before.id, before, keys }, remove) : remove();
}
