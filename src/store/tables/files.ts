import type { Connection, Reader } from '../database.ts';
import { firstOf, insertInto, renameEntityIn } from './table.ts';

// A file is a row of nf_files, its bytes in nf_file_chunks, and a row of nf_file_uses for each field
// that holds or has held it. The three change together, so one module owns them.

export interface FileRow {
  id: string;
  name: string;
  type: string;
  /** The extensions that fit its content, between spaces. */
  extensions: string;
  size: number;
  /** Who uploaded it: null for a visitor, and empty once the record that held it is gone. */
  person: string | null;
  at: string;
}

export interface FileUseRow {
  file: string;
  record: string;
  field: string;
  entity: string;
  removed_at: string | null;
}

/** Deletes the files that meet a condition, unless a record holds them. */
async function removeUnheld(transaction: Connection, where: string, parameter: string) {
  const unheld = `SELECT id FROM nf_files WHERE ${where} AND NOT EXISTS (SELECT 1 FROM nf_file_uses WHERE file = nf_files.id)`;
  await transaction.run(`DELETE FROM nf_file_chunks WHERE file IN (${unheld})`, [parameter]);
  await transaction.run(`DELETE FROM nf_files WHERE id IN (${unheld})`, [parameter]);
}

/** Without an uploader, a file that no record holds is nobody's to see, and is soon cleared away. */
async function release(transaction: Connection, where: string, parameters: (string | null)[]) {
  const uses = `FROM nf_file_uses WHERE ${where}`;
  await transaction.run(
    `UPDATE nf_files SET person = '' WHERE id IN (SELECT file ${uses})`,
    parameters,
  );
  await transaction.run(`DELETE ${uses}`, parameters);
}

export const filesTable = {
  name: 'nf_files',

  insert: insertInto<FileRow>('nf_files'),

  byId: (reader: Reader, id: string) =>
    firstOf(reader.rows<FileRow>('SELECT * FROM nf_files WHERE id = $1', [id])),

  described: (reader: Reader, ids: string[]) =>
    reader.rows<Pick<FileRow, 'id' | 'name' | 'size' | 'type'>>(
      `SELECT id, name, size, type FROM nf_files WHERE id IN (SELECT value FROM ${reader.dialect.elements('$1', 'ids')})`,
      [JSON.stringify(ids)],
    ),

  /** Those that were uploaded before `time`, and that no record holds. */
  removeUnused: (transaction: Connection, time: string) =>
    removeUnheld(transaction, 'at < $1', time),

  /** Those that the last record to hold them has let go. */
  removeReleased: (transaction: Connection) => removeUnheld(transaction, 'person = $1', ''),

  /** Those that a person uploaded and never attached. */
  removeUploadsOf: (transaction: Connection, person: string) =>
    removeUnheld(transaction, 'person = $1', person),

  /** The names of the files that a record holds or has held. */
  namesIn: (reader: Reader, record: string) =>
    reader.rows<{ field: string; name: string }>(
      'SELECT u.field, f.name FROM nf_file_uses u JOIN nf_files f ON f.id = u.file WHERE u.record = $1',
      [record],
    ),
};

export const fileChunksTable = {
  name: 'nf_file_chunks',

  insert: insertInto<{ file: string; position: number; bytes: Uint8Array }>('nf_file_chunks'),

  async bytesAt(reader: Reader, file: string, position: number): Promise<Buffer | undefined> {
    const sql = 'SELECT bytes FROM nf_file_chunks WHERE file = $1 AND position = $2';
    return (await reader.cells(sql, [file, position]))[0]?.[0] as Buffer | undefined;
  },
};

export const fileUsesTable = {
  of: (reader: Reader, file: string) =>
    reader.rows<FileUseRow>('SELECT * FROM nf_file_uses WHERE file = $1', [file]),

  put: (transaction: Connection, { file, record, field, entity, removed_at }: FileUseRow) =>
    transaction.run(
      `INSERT INTO nf_file_uses (file, record, field, entity, removed_at) VALUES ($1, $2, $3, $4, $5)
       ON CONFLICT (file, record, field) DO UPDATE SET removed_at = $5`,
      [file, record, field, entity, removed_at],
    ),

  markRemoved: (transaction: Connection, record: string, time: string) =>
    transaction.run(
      'UPDATE nf_file_uses SET removed_at = $2 WHERE record = $1 AND removed_at IS NULL',
      [record, time],
    ),

  releaseRecord: (transaction: Connection, record: string) =>
    release(transaction, 'record = $1', [record]),

  releaseField: (transaction: Connection, record: string, field: string) =>
    release(transaction, 'record = $1 AND field = $2', [record, field]),

  /** With a field, only the files in it. */
  releaseEntity: (transaction: Connection, entity: string, field?: string) =>
    release(transaction, `entity = $1${field ? ' AND field = $2' : ''}`, [entity, field ?? null]),

  renameField: (transaction: Connection, entity: string, former: string, name: string) =>
    transaction.run('UPDATE nf_file_uses SET field = $3 WHERE entity = $1 AND field = $2', [
      entity,
      former,
      name,
    ]),

  renameEntity: renameEntityIn('nf_file_uses'),
};
