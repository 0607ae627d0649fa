import type { Connection, Reader } from '../database.ts';
import { type JsonRewrite, rewriteJson } from '../migration/pages.ts';
import {
  boundedRows,
  countOf,
  insertInto,
  isAmong,
  removeBy,
  renameEntityIn,
  rowsWhere,
} from './table.ts';

export interface NotificationRow {
  id: string;
  /** Whose inbox it is in; null if it is only mailed to an address. */
  person: string | null;
  at: string;
  subject: string;
  text: string;
  /** Both are empty for a call with a schedule. */
  entity: string;
  record: string;
  read_at: string | null;
  /** The mail that carries it. */
  delivery: string | null;
  /** JSON: what its person must still be able to read when it is mailed. Null if it goes regardless. */
  sources: string | null;
  /** The ids of the records whose words it may hold, between spaces. Null if that is not known. */
  quoted: string | null;
}

export const notificationsTable = {
  insert: insertInto<NotificationRow>('nf_notifications'),

  /** Newest first. */
  page: (reader: Reader, person: string, before: string, limit: number) =>
    boundedRows<Omit<NotificationRow, 'person' | 'delivery' | 'sources' | 'quoted'>>(
      reader,
      ['id', 'at', 'subject', 'text', 'entity', 'record', 'read_at'],
      'FROM nf_notifications WHERE person = $1 AND id < $2 ORDER BY id DESC LIMIT $3',
      [person, before, limit],
    ),

  countUnread: (reader: Reader, person: string) =>
    countOf(
      reader.cells('SELECT count(*) FROM nf_notifications WHERE person = $1 AND read_at IS NULL', [
        person,
      ]),
    ),

  /** Marks these notifications as read, or all of the person's if no ids are given. */
  markRead(transaction: Connection, person: string, now: string, ids?: string[]) {
    const among = ids
      ? ` AND id IN (SELECT value FROM ${transaction.dialect.elements('$3', 'ids')})`
      : '';
    return transaction.run(
      `UPDATE nf_notifications SET read_at = $2 WHERE person = $1 AND read_at IS NULL${among}`,
      [person, now, JSON.stringify(ids ?? [])],
    );
  },

  inMail: (reader: Reader, delivery: string) =>
    reader.rows<NotificationRow>('SELECT * FROM nf_notifications WHERE delivery = $1 ORDER BY id', [
      delivery,
    ]),

  recordsInMail: (reader: Reader, delivery: string, limit: number) =>
    reader.rows<Pick<NotificationRow, 'entity' | 'record'>>(
      'SELECT DISTINCT entity, record FROM nf_notifications WHERE delivery = $1 ORDER BY record LIMIT $2',
      [delivery, limit],
    ),

  /** Those about one of these records, those that may quote the record `id`, and those in this inbox. */
  about: (reader: Reader, records: string[], id: string, person: string) =>
    rowsWhere<NotificationRow>(
      reader,
      'nf_notifications',
      `${isAmong(reader, 'record', '$1')} OR quoted IS NULL OR quoted LIKE $2 OR person = $3`,
      [JSON.stringify(records), `%${id}%`, person],
    ),

  remove: removeBy('nf_notifications', 'id'),

  rewriteSources: <Json>(transaction: Connection, rewrite: JsonRewrite<Json>) =>
    rewriteJson(
      transaction,
      { table: 'nf_notifications', key: ['id'], column: 'sources', where: 'sources IS NOT NULL' },
      rewrite,
    ),

  renameEntity: renameEntityIn('nf_notifications'),
};
