import type { Reader } from '../database.ts';
import {
  boundedRows,
  insertInto,
  removeBy,
  renameEntityIn,
  rowsWhere,
  updateById,
} from './table.ts';

export interface CommentRow {
  id: string;
  at: string;
  person: string | null;
  text: string;
}

export const commentsTable = {
  insert: insertInto<CommentRow & { entity: string; record: string }>('nf_comments'),

  /** Oldest first. */
  after: (reader: Reader, record: string, id: string, limit: number) =>
    boundedRows<CommentRow>(
      reader,
      ['id', 'at', 'person', 'text'],
      'FROM nf_comments WHERE record = $1 AND id > $2 ORDER BY id LIMIT $3',
      [record, id, limit],
    ),

  update: updateById<CommentRow>('nf_comments'),

  ofRecord: (reader: Reader, record: string) =>
    rowsWhere<CommentRow>(reader, 'nf_comments', 'record = $1', [record]),

  mentioning: (reader: Reader, person: string) =>
    rowsWhere<CommentRow>(reader, 'nf_comments', 'text LIKE $1', [`%(user:${person})%`]),

  removeRecord: removeBy('nf_comments', 'record'),

  renameEntity: renameEntityIn('nf_comments'),
};
