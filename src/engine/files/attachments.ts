import { personOf } from '../../core/access/actor.ts';
import { acceptFault, describeSize, largestUpload } from '../../core/fields/accept.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import { memoize } from '../../core/memo.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { asList, type Row, type Values } from '../../core/values/value.ts';
import type { Connection } from '../../store/database.ts';
import type { Step, Writing } from '../write/writing.ts';

export interface FileRow {
  id: string;
  name: string;
  type: string;
  /** The extensions that fit its content, between spaces. */
  extensions: string;
  size: number;
  person: string | null;
}

const isFileField = (field: Field) => field.type === 'file' || field.type === 'files';
const fileFields = memoize((entity: Entity) =>
  entity.fields.filter((field) => isFileField(field) || field.fields?.some(isFileField)),
);

function filesIn(field: Field, holder: Values | null): string[] {
  const items = asList(holder?.[field.name]);
  if (!field.fields) return items as string[];
  return field.fields
    .filter(isFileField)
    .flatMap((cell) => items.flatMap((line) => filesIn(cell, line as Row)));
}

/**
 * Checks files that are new to a field. One that a request names at `place` must be the writer's own
 * upload, or have been in that very field before.
 */
export async function attachmentFault(
  { transaction, actor, app }: Writing,
  field: Field,
  ids: string[],
  place?: { record: string; field: string },
): Promise<FieldFault | undefined> {
  for (const id of ids) {
    const [file] = await transaction.rows<FileRow>('SELECT * FROM nf_files WHERE id = $1', [id]);
    const uses = await transaction.rows<NonNullable<typeof place>>(
      'SELECT record, field FROM nf_file_uses WHERE file = $1',
      [id],
    );
    const isOwnUpload = uses.length === 0 && file?.person === (personOf(actor)?.id ?? null);
    const wasHere = uses.some((use) => use.record === place?.record && use.field === place.field);
    if (!file || (place && actor !== 'system' && !isOwnUpload && !wasHere)) {
      return new FieldFault('UNKNOWN_REFERENCE', 'is not a file that you uploaded');
    }
    const largest = largestUpload(field, app.model.limits);
    if (file.size > largest)
      return new FieldFault('OUT_OF_RANGE', `can be at most ${describeSize(largest)}`);
    const fault = acceptFault(field, { type: file.type, extensions: file.extensions.split(' ') });
    if (fault) return fault;
  }
  return undefined;
}

/** Without an uploader, a file that no record holds is nobody's to see, and is soon cleared away. */
async function releaseFiles(transaction: Connection, record: string): Promise<void> {
  const held = 'SELECT file FROM nf_file_uses WHERE record = $1';
  await transaction.run(`UPDATE nf_files SET person = '' WHERE id IN (${held})`, [record]);
  await transaction.run('DELETE FROM nf_file_uses WHERE record = $1', [record]);
}

/** Notes where each file is, which decides who may download it. A removed one is kept while its record is. */
export async function trackAttachments(
  { transaction, now }: Writing,
  { entity, action, before, after }: Step,
): Promise<void> {
  for (const field of fileFields(entity)) {
    if (action === 'delete') return releaseFiles(transaction, after.id);
    const [old, current] = [new Set(filesIn(field, before)), new Set(filesIn(field, after))];
    for (const id of new Set([...old, ...current])) {
      if (old.has(id) === current.has(id)) continue;
      await transaction.run(
        `INSERT INTO nf_file_uses (file, record, field, entity, removed_at) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (file, record, field) DO UPDATE SET removed_at = $5`,
        [id, after.id, field.name, entity.name, current.has(id) ? null : now],
      );
    }
  }
}
