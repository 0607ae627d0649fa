import type { Person } from '../core/access/actor.ts';
import type { SavedView } from '../core/api/application.ts';
import { refusal } from '../core/errors.ts';
import { savedViewsTable } from '../store/tables/saved-views.ts';
import type { App } from './context.ts';
import { transact } from './revision.ts';

const MOST_VIEWS = 100;

export function savedViews(app: App, person: Person): Promise<SavedView[]> {
  return savedViewsTable.of(app.database, person.id);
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
    const existing = await savedViewsTable.of(transaction, person.id);
    if (existing.length >= MOST_VIEWS)
      throw refusal('TOO_LARGE', `You can keep at most ${MOST_VIEWS} views.`);
    await savedViewsTable.insert(transaction, { ...view, person: person.id });
  });
  return view;
}

export async function deleteView(app: App, person: Person, id: string): Promise<void> {
  const deleted = await transact(app, (transaction) =>
    savedViewsTable.remove(transaction, person.id, id),
  );
  if (deleted === 0) throw refusal('NOT_FOUND', 'You have no such view.');
}
