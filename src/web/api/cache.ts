import { QueryClient } from '@tanstack/react-query';
import { ApiError } from './client.ts';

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

export function refreshInbox(): Promise<void> {
  return cache.invalidateQueries({ predicate: ({ queryKey }) => queryKey[1] === '/inbox' });
}

export function refreshApplication(): Promise<void> {
  return cache.invalidateQueries({ queryKey: ['app'] });
}
