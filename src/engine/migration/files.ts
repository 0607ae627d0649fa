import type { Field } from '../../core/model/entity.ts';
import type { Row } from '../../core/values/value.ts';
import type { Connection } from '../../store/database.ts';
import { type FieldMatch, type KeptEntity, withCells } from '../../store/migration/match.ts';
import { trackAttachments } from '../files/attachments.ts';
import type { Writing } from '../write/writing.ts';

const holdsFiles = (field?: Field) => field?.type === 'file' || field?.type === 'files';

/** Forgets where files were. Those that nothing else holds are nobody's to see, and are soon cleared away. */
export async function releaseFiles(transaction: Connection, entity: string, field?: string) {
  const uses = `FROM nf_file_uses WHERE entity = $1${field ? ' AND field = $2' : ''}`;
  const place = [entity, field ?? null];
  await transaction.run(`UPDATE nf_files SET person = '' WHERE id IN (SELECT file ${uses})`, place);
  await transaction.run(`DELETE ${uses}`, place);
}

function movesFiles({ from, to }: FieldMatch): boolean {
  if (from) return holdsFiles(from) && from.type !== to?.type;
  return to?.default !== undefined && [to, ...(to.fields ?? [])].some(holdsFiles);
}

/** Where a file is decides who may download it, and a removed cell or a default changes that. */
export async function followFiles(writing: Writing, match: KeptEntity, row: Row): Promise<void> {
  if (!withCells(match.fields).some(movesFiles)) return;
  await writing.transaction.run(
    'UPDATE nf_file_uses SET removed_at = $2 WHERE record = $1 AND removed_at IS NULL',
    [row.id, writing.now],
  );
  const step = { entity: match.to, action: 'create', before: null, after: row, input: null };
  await trackAttachments(writing, step);
}
