import type { Field } from '../../core/model/entity.ts';
import type { Row } from '../../core/values/value.ts';
import type { Connection } from '../../store/database.ts';
import { type KeptEntity, withCells } from '../../store/migration/match.ts';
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

/** A file that a removed cell or a shortened list held can no longer be downloaded. */
export async function followFiles(writing: Writing, match: KeptEntity, row: Row): Promise<void> {
  if (!withCells(match.fields).some(({ from, to }) => holdsFiles(from) && from?.type !== to?.type))
    return;
  await writing.transaction.run(
    'UPDATE nf_file_uses SET removed_at = $2 WHERE record = $1 AND removed_at IS NULL',
    [row.id, writing.now],
  );
  const step = { entity: match.to, action: 'create', before: null, after: row, input: null };
  await trackAttachments(writing, step);
}
