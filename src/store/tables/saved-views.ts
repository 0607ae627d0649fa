import type { Connection, Reader } from '../database.ts';
import { insertInto, removeBy, updateById } from './table.ts';

export interface SavedViewRow {
  id: string;
  name: string;
  url: string;
}

export const savedViewsTable = {
  insert: insertInto<SavedViewRow & { person: string }>('nf_views'),
  update: updateById<SavedViewRow>('nf_views'),

  all: (reader: Reader) => reader.rows<SavedViewRow>('SELECT id, name, url FROM nf_views'),

  of: (reader: Reader, person: string) =>
    reader.rows<SavedViewRow>('SELECT id, name, url FROM nf_views WHERE person = $1 ORDER BY id', [
      person,
    ]),

  removePerson: removeBy('nf_views', 'person'),

  remove: (transaction: Connection, person: string, id: string) =>
    transaction.run('DELETE FROM nf_views WHERE id = $1 AND person = $2', [id, person]),
};
