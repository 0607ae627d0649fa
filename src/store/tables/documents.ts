import type { Connection, Reader } from '../database.ts';
import { firstOf, insertInto, renameEntityIn } from './table.ts';

// A kept document is a row of nf_documents, and a row of nf_document_uses for each field of each
// record that went into it. The two change together, so one module owns them.

export interface DocumentKey {
  record: string;
  /** The document's name in the specification. */
  name: string;
}

export interface DocumentRow extends DocumentKey {
  entity: string;
  /** Its values as JSON, and until it is rendered its template too. */
  fixed: string;
  bytes: Uint8Array | null;
  pages: number | null;
  /** When rendering is next tried. Null once it has succeeded. */
  due_at: string | null;
  attempts: number;
}

export interface DocumentUse {
  /** The record that was read, with its entity and the field. */
  source: string;
  entity: string;
  field: string;
  /** 1 if the document names the field. 0 if a computed field that it names is worked out from it. */
  is_named: number;
}

const IS_IT = 'record = $1 AND name = $2';

async function removeAll(transaction: Connection, keys: Promise<DocumentKey[]>): Promise<void> {
  for (const { record, name } of await keys)
    for (const table of ['nf_documents', 'nf_document_uses'])
      await transaction.run(`DELETE FROM ${table} WHERE ${IS_IT}`, [record, name]);
}

const keysWhere = (reader: Reader, where: string, parameters: string[]) =>
  reader.rows<DocumentKey>(`SELECT record, name FROM nf_documents WHERE ${where}`, parameters);

export const documentsTable = {
  insert: insertInto<DocumentRow>('nf_documents'),
  insertUse: insertInto<DocumentKey & DocumentUse>('nf_document_uses'),

  /** Leaves out the file, which may be large. */
  fixed: (reader: Reader, { record, name }: DocumentKey) =>
    firstOf(
      reader.rows<Pick<DocumentRow, 'fixed'>>(`SELECT fixed FROM nf_documents WHERE ${IS_IT}`, [
        record,
        name,
      ]),
    ),

  byKey: (reader: Reader, { record, name }: DocumentKey) =>
    firstOf(reader.rows<DocumentRow>(`SELECT * FROM nf_documents WHERE ${IS_IT}`, [record, name])),

  namedUses: (reader: Reader, { record, name }: DocumentKey) =>
    reader.rows<DocumentUse>(`SELECT * FROM nf_document_uses WHERE ${IS_IT} AND is_named = 1`, [
      record,
      name,
    ]),

  nextDue: (reader: Reader, now: string) =>
    firstOf(
      reader.rows<DocumentKey & Pick<DocumentRow, 'attempts'>>(
        'SELECT record, name, attempts FROM nf_documents WHERE due_at IS NOT NULL AND due_at <= $1 ORDER BY due_at LIMIT 1',
        [now],
      ),
    ),

  /** Does nothing unless the row is still as it was read, so the first rendering stands. */
  finish: (
    transaction: Connection,
    read: DocumentRow,
    { fixed, bytes, pages }: Pick<DocumentRow, 'fixed' | 'bytes' | 'pages'>,
  ) =>
    transaction.run(
      `UPDATE nf_documents SET fixed = $4, bytes = $5, pages = $6, due_at = NULL
       WHERE ${IS_IT} AND fixed = $3 AND bytes IS NULL`,
      [read.record, read.name, read.fixed, fixed, bytes, pages],
    ),

  postpone: (transaction: Connection, { record, name }: DocumentKey, until: string) =>
    transaction.run(
      `UPDATE nf_documents SET due_at = $3, attempts = attempts + 1 WHERE ${IS_IT} AND bytes IS NULL`,
      [record, name, until],
    ),

  counts: (reader: Reader) =>
    reader.rows<{ entity: string; name: string; count: number }>(
      'SELECT entity, name, count(*) AS count FROM nf_documents GROUP BY entity, name',
    ),

  removeOfRecord: (transaction: Connection, record: string) =>
    removeAll(transaction, keysWhere(transaction, 'record = $1', [record])),

  removeNamed: (transaction: Connection, entity: string, name: string) =>
    removeAll(transaction, keysWhere(transaction, 'entity = $1 AND name = $2', [entity, name])),

  /** Those of any record that hold one of these fields of `source`. Without `fields`, any field. */
  async removeUsing(transaction: Connection, source: string, fields?: string[]): Promise<void> {
    const uses = transaction.rows<DocumentKey & DocumentUse>(
      'SELECT * FROM nf_document_uses WHERE source = $1',
      [source],
    );
    await removeAll(
      transaction,
      uses.then((rows) => rows.filter(({ field }) => fields?.includes(field) ?? true)),
    );
  },

  async renameEntity(transaction: Connection, former: string, name: string): Promise<void> {
    for (const table of ['nf_documents', 'nf_document_uses'])
      await renameEntityIn(table)(transaction, former, name);
  },

  renameField: (transaction: Connection, entity: string, former: string, name: string) =>
    transaction.run('UPDATE nf_document_uses SET field = $3 WHERE entity = $1 AND field = $2', [
      entity,
      former,
      name,
    ]),
};
