import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useDebounced } from '../ui/hooks.ts';
import type { OptionSource } from './control.ts';

export function useOptions(source: OptionSource, search: string, enabled = true) {
  const q = useDebounced(search.trim(), 120);
  const query = useQuery({
    queryKey: ['data', 'options', source.key, q],
    queryFn: ({ signal }) => source.search(q, signal),
    placeholderData: keepPreviousData,
    enabled,
  });
  return {
    items: query.data ?? [],
    error: query.error,
    /** False while `items` still answer an earlier search. */
    current: q === search.trim() && query.isSuccess && !query.isPlaceholderData,
  };
}
