import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query';
import type { Paged, RecordView, Standing } from '../../core/api/records.ts';
import { type Query, recordUrl, request, withQuery } from './client.ts';

interface ReadOptions {
  enabled?: boolean;
  /** Shows the last answer while one for a new query is on its way. */
  keep?: boolean;
  /** For data that raises no live event. */
  everyMs?: number;
}

export function useRead<Result>(path: string, query: Query = {}, options: ReadOptions = {}) {
  return useQuery<Result>({
    queryKey: ['data', path, query],
    queryFn: ({ signal }) => request<Result>('GET', withQuery(path, query), { signal }),
    enabled: options.enabled,
    refetchInterval: options.everyMs,
    placeholderData: options.keep ? keepPreviousData : undefined,
  });
}

export function usePages<Page extends Paged<unknown>>(
  path: string,
  query: Query = {},
  options: Pick<ReadOptions, 'everyMs'> = {},
) {
  const pages = useInfiniteQuery({
    queryKey: ['data', path, query, 'pages'],
    queryFn: ({ pageParam, signal }) =>
      request<Page>('GET', withQuery(path, { ...query, after: pageParam }), { signal }),
    initialPageParam: '',
    getNextPageParam: (page) => page.next,
    refetchInterval: options.everyMs,
  });
  const items: Page['items'] = pages.data?.pages.flatMap((page) => page.items) ?? [];
  return { pages, items, first: pages.data?.pages[0] };
}

/** Follows `next` for at most `maxPages` pages; `next` is then set if more remain. */
export function useAllPages<Item>(path: string, query: Query, maxPages: number, enabled = true) {
  return useQuery({
    queryKey: ['data', path, query, 'all'],
    enabled,
    queryFn: async ({ signal }) => {
      const all: Paged<Item> = { items: [], next: null };
      for (let page = 0; page < maxPages && (page === 0 || all.next); page++) {
        const url = withQuery(path, { ...query, after: all.next });
        const { items, next } = await request<Paged<Item>>('GET', url, { signal });
        all.items.push(...items);
        all.next = next;
      }
      return all;
    },
  });
}

export function useRecord(entity: string, id: string) {
  return useRead<RecordView>(recordUrl(entity, id));
}

export function useAvailableActions(entity: string, id: string) {
  return useRead<Standing>(`${recordUrl(entity, id)}/standing`);
}
