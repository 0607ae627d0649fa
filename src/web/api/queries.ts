import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query';
import type { Paged } from '../../core/api/records.ts';
import { send } from './client.ts';
import { type QueryFor, type RouteRequest, request, withQuery } from './request.ts';
import { isChoiceSetAside } from './within.ts';

interface ReadOptions {
  enabled?: boolean;
  /** Shows the last answer while one for a new query is on its way. */
  keep?: boolean;
  /** For data that raises no live event. */
  everyMs?: number;
}

export const keyOf = ({ route, path }: RouteRequest) => ['data', route, path, isChoiceSetAside()];

function pageAfter<Page>(first: RouteRequest<Page>, after: string | null): RouteRequest<Page> {
  return { ...first, path: withQuery(first.path, { after }) };
}

export function useRead<Result>(read: RouteRequest<Result>, options: ReadOptions = {}) {
  return useQuery<Result>({
    queryKey: keyOf(read),
    queryFn: ({ signal }) => send(read, { signal }),
    enabled: options.enabled,
    refetchInterval: options.everyMs,
    placeholderData: options.keep ? keepPreviousData : undefined,
  });
}

export function usePages<Page extends Paged<unknown>>(
  list: RouteRequest<Page>,
  options: Omit<ReadOptions, 'keep'> = {},
) {
  const pages = useInfiniteQuery({
    queryKey: [...keyOf(list), 'pages'],
    queryFn: ({ pageParam, signal }) => send(pageAfter(list, pageParam), { signal }),
    initialPageParam: '',
    getNextPageParam: (page) => page.next,
    enabled: options.enabled,
    refetchInterval: options.everyMs,
  });
  const items: Page['items'] = pages.data?.pages.flatMap((page) => page.items) ?? [];
  return { pages, items, first: pages.data?.pages[0] };
}

/** Follows `next` for at most `maxPages` pages; `next` is then set if more remain. */
export async function allPages<Item>(
  list: RouteRequest<Paged<Item>>,
  maxPages: number,
  signal?: AbortSignal,
) {
  const all: Paged<Item> = { items: [], next: null };
  for (let page = 0; page < maxPages && (page === 0 || all.next); page++) {
    const { items, next } = await send(pageAfter(list, all.next), { signal });
    all.items.push(...items);
    all.next = next;
  }
  return all;
}

export function useAllPages<Item>(
  list: RouteRequest<Paged<Item>>,
  maxPages: number,
  enabled = true,
) {
  return useQuery({
    queryKey: [...keyOf(list), 'all'],
    enabled,
    queryFn: ({ signal }) => allPages(list, maxPages, signal),
  });
}

export const listRequest = (entity: string, query: QueryFor<'GET /api/records/:entity'>) =>
  request('GET /api/records/:entity', { entity, query });

export const recordRequest = (entity: string, id: string) =>
  request('GET /api/records/:entity/:id', { entity, id });

export function useRecord(entity: string, id: string) {
  return useRead(recordRequest(entity, id));
}

export function useAvailableActions(entity: string, id: string) {
  return useRead(request('GET /api/records/:entity/:id/standing', { entity, id }));
}
