import type { Person } from '../core/access/actor.ts';
import type { SavedView } from '../core/api/application.ts';
import { refusal } from '../core/errors.ts';
import { savedViewsTable } from '../store/tables/saved-views.ts';
import type { App } from './context.ts';
import { type KeyedRequest, once } from './write/idempotency.ts';
import { inWrite } from './write/write.ts';

const MOST_VIEWS = 100;

export function savedViews(app: App, person: Person): Promise<SavedView[]> {
  return savedViewsTable.of(app.database, person.id);
}

export async function saveView(
  app: App,
  person: Person,
  { name, url }: Omit<SavedView, 'id'>,
  keyed?: KeyedRequest,
): Promise<SavedView> {
  if (!/^\/(?![/\\])\S*$/.test(url))
    throw refusal('BAD_REQUEST', (m) => m.records.badViewPath, 'url');
  return inWrite(app, person, (writing) =>
    once(writing, keyed, async () => {
      const existing = await savedViewsTable.of(writing.transaction, person.id);
      if (existing.length >= MOST_VIEWS)
        throw refusal('TOO_LARGE', (m) => m.limits.savedViews(MOST_VIEWS));
      const view = { id: app.newId(), name, url };
      await savedViewsTable.insert(writing.transaction, { ...view, person: person.id });
      return view;
    }),
  );
}

export function deleteView(
  app: App,
  person: Person,
  id: string,
  keyed?: KeyedRequest,
): Promise<void> {
  return inWrite(app, person, (writing) =>
    once(writing, keyed, async () => {
      const deleted = await savedViewsTable.remove(writing.transaction, person.id, id);
      if (deleted === 0) throw refusal('NOT_FOUND', (m) => m.records.noSuchView);
    }),
  );
}
