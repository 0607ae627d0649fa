import type { Person } from '../core/access/actor.ts';
import type { SavedView } from '../core/api/application.ts';
import { refusal } from '../core/errors.ts';
import { insertRow } from '../store/database.ts';
import type { App } from './context.ts';
import { transact } from './revision.ts';

const MOST_VIEWS = 100;

export function savedViews(app: App, person: Person): Promise<SavedView[]> {
  return app.database.rows('SELECT id, name, url FROM nf_views WHERE person = $1 ORDER BY id', [
    person.id,
  ]);
}

export async function saveView(
  app: App,
  person: Person,
  { name, url }: Omit<SavedView, 'id'>,
): Promise<SavedView> {
  if (!/^\/(?![/\\])\S*$/.test(url))
    throw refusal('BAD_REQUEST', 'A view is a path within this application.', 'url');
  const view = { id: app.newId(), name, url };
  await transact(app, async (transaction) => {
    const existing = await transaction.cells('SELECT 1 FROM nf_views WHERE person = $1', [
      person.id,
    ]);
    if (existing.length >= MOST_VIEWS)
      throw refusal('TOO_LARGE', `You can keep at most ${MOST_VIEWS} views.`);
    await insertRow(transaction, 'nf_views', { ...view, person: person.id });
  });
  return view;
}

export async function deleteView(app: App, person: Person, id: string): Promise<void> {
  const sql = 'DELETE FROM nf_views WHERE id = $1 AND person = $2';
  const deleted = await transact(app, (transaction) => transaction.run(sql, [id, person.id]));
  if (deleted === 0) throw refusal('NOT_FOUND', 'You have no such view.');
}
