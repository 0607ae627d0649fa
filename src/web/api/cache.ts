import { type Query, QueryClient } from '@tanstack/react-query';
import type { RouteKey } from '../../core/api/routes.ts';
import { ApiError } from './client.ts';
import { narrowTo } from './within.ts';

const INBOX: RouteKey = 'GET /api/inbox';
const VIEWS: RouteKey = 'GET /api/views';

export const cache = new QueryClient({
  defaultOptions: {
    queries: {
      staleTime: 5_000,
      networkMode: 'always',
      // The event stream refreshes everything when a tab comes back.
      refetchOnWindowFocus: false,
      retry: (failures, error) => failures < 1 && error instanceof ApiError && error.status >= 500,
    },
    mutations: { networkMode: 'always' },
  },
});

/**
 * Computed fields, titles and access reach across entities, and the browser does not know how.
 * So any change makes all data stale, and only what is on screen is fetched again.
 */
export function refreshData(): Promise<void> {
  return cache.invalidateQueries({ queryKey: ['data'] });
}

/** A first fetch that is under way cannot be restarted, and may have read before the change. */
async function refreshAfterEvent(concerns: (route: unknown) => boolean): Promise<void> {
  const predicate = ({ queryKey }: Query) => queryKey[0] === 'data' && concerns(queryKey[1]);
  const early = cache.isFetching({ predicate: (query) => predicate(query) && !query.state.data });
  await cache.invalidateQueries({ predicate });
  if (early) await cache.invalidateQueries({ predicate });
}

export function refreshRecords(): Promise<void> {
  return refreshAfterEvent((route) => route !== INBOX && route !== VIEWS);
}

export function refreshInbox(): Promise<void> {
  return refreshAfterEvent((route) => route === INBOX);
}

export function refreshPreviews(): Promise<void> {
  return cache.invalidateQueries({ queryKey: ['preview'] });
}

export function refreshApplication(): Promise<void> {
  return cache.invalidateQueries({ queryKey: ['app'] });
}

export async function refreshSignIn(): Promise<void> {
  await refreshApplication();
  refreshData();
}

/** Narrows all requests to an organisation, or with '' to none, and drops what was read before. */
export function enterOrganisation(id: string, isOnly = false): void {
  if (narrowTo(id, isOnly)) void cache.resetQueries({ queryKey: ['data'] });
}

export async function switchOrganisation(id: string): Promise<void> {
  await cache.cancelQueries({ queryKey: ['app'] });
  enterOrganisation(id);
  await refreshApplication();
}
