import { holdsFiles } from '../../core/fields/traits.ts';
import type { Row } from '../../core/values/value.ts';
import { type FieldMatch, type KeptEntity, withCells } from '../../store/migration/match.ts';
import { fileUsesTable } from '../../store/tables/files.ts';
import { trackAttachments } from '../files/attachments.ts';
import type { WriteContext } from '../write/write-context.ts';

function movesFiles({ from, to }: FieldMatch): boolean {
  if (from) return holdsFiles(from) && from.type !== to?.type;
  return to?.default !== undefined && [to, ...(to.fields ?? [])].some(holdsFiles);
}

/** Where a file is decides who may download it, and a removed cell or a default changes that. */
export async function followFiles(
  writing: WriteContext,
  match: KeptEntity,
  row: Row,
): Promise<void> {
  if (!withCells(match.fields).some(movesFiles)) return;
  await fileUsesTable.markRemoved(writing.transaction, row.id, writing.now);
  const step = { entity: match.to, action: 'create', before: null, after: row, input: null };
  await trackAttachments(writing, step);
}
