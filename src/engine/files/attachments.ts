import { personOf, unnarrowed } from '../../core/access/actor.ts';
import { acceptFault, describeSize, largestUpload } from '../../core/fields/accept.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import { holdsFiles } from '../../core/fields/traits.ts';
import { memoize } from '../../core/memo.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { asList, type Row, type Values } from '../../core/values/value.ts';
import { filesTable, fileUsesTable } from '../../store/tables/files.ts';
import type { Step, WriteContext } from '../write/write-context.ts';

const fileFields = memoize((entity: Entity) =>
  entity.fields.filter((field) => holdsFiles(field) || field.fields?.some(holdsFiles)),
);

function filesIn(field: Field, holder: Values | null): string[] {
  const items = asList(holder?.[field.name]);
  if (!field.fields) return items as string[];
  return field.fields
    .filter(holdsFiles)
    .flatMap((cell) => items.flatMap((line) => filesIn(cell, line as Row)));
}

/**
 * Checks files that are new to a field. One that a request names at `place` must be the writer's own
 * upload, or have been in that very field before.
 */
export async function attachmentFault(
  { transaction, actor, app }: WriteContext,
  field: Field,
  ids: string[],
  place?: { record: string; field: string },
): Promise<FieldFault | undefined> {
  for (const id of ids) {
    const file = await filesTable.byId(transaction, id);
    const uses = await fileUsesTable.of(transaction, id);
    const isOwnUpload = uses.length === 0 && file?.person === (personOf(actor)?.id ?? null);
    const wasHere = uses.some((use) => use.record === place?.record && use.field === place.field);
    if (!file || (place && unnarrowed(actor) !== 'system' && !isOwnUpload && !wasHere)) {
      return new FieldFault('UNKNOWN_REFERENCE', (m) => m.complaints.notYourFile);
    }
    const largest = largestUpload(field, app.model.limits);
    if (file.size > largest)
      return new FieldFault('OUT_OF_RANGE', (m) =>
        m.complaints.fileTooLarge(describeSize(largest)),
      );
    const fault = acceptFault(field, { type: file.type, extensions: file.extensions.split(' ') });
    if (fault) return fault;
  }
  return undefined;
}

/** Notes where each file is, which decides who may download it. A removed one is kept while its record is. */
export async function trackAttachments(
  { transaction, now }: WriteContext,
  { entity, action, before, after }: Step,
): Promise<void> {
  for (const field of fileFields(entity)) {
    if (action === 'delete') return fileUsesTable.releaseRecord(transaction, after.id);
    const [old, current] = [new Set(filesIn(field, before)), new Set(filesIn(field, after))];
    for (const id of new Set([...old, ...current])) {
      if (old.has(id) === current.has(id)) continue;
      await fileUsesTable.put(transaction, {
        file: id,
        record: after.id,
        field: field.name,
        entity: entity.name,
        removed_at: current.has(id) ? null : now,
      });
    }
  }
}
