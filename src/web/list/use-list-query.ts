import type { EntityView } from '../../core/api/application.ts';
import type { Expression } from '../../core/expression/tree.ts';
import { getNamed } from '../../core/model/model.ts';
import { readableFields } from '../model/application.ts';
import { useRememberedList } from '../navigation/last-list.ts';
import { changeQueryString, useQueryString } from '../navigation/paths.ts';
import { allOf } from './conditions.ts';
import { decodeFilter, encodeFilter, type Filter, filterCondition } from './filters.ts';

export const FIRST_PAGE = { after: null, start: null };

export type ListQuery = ReturnType<typeof useListQuery>;

/** Which records a table, board or calendar shows. All of it lives in the address. */
export function useListQuery(entity: EntityView, screen?: { title: string; where?: Expression }) {
  useRememberedList(entity, screen?.title ?? entity.plural);
  const query = useQueryString();
  const fields = readableFields(entity);
  const filters = query.getAll('filter').flatMap((text) => decodeFilter(text, fields) ?? []);
  const q = query.get('q') ?? '';
  const linked = query.get('where');
  const conditions = filters.map((filter) =>
    filterCondition(filter, getNamed(fields, filter.field)),
  );
  return {
    fields,
    filters,
    q,
    /** A condition that came with a link, as from a chart. */
    linked,
    /** For the API. */
    params: {
      where: allOf(screen?.where?.source, linked, ...conditions),
      q: q.trim() || undefined,
    },
    narrowed: Boolean(filters.length > 0 || q || linked),
    setFilters: (next: Filter[]) =>
      changeQueryString({ filter: next.map(encodeFilter), ...FIRST_PAGE }),
    setSearch: (next: string) => changeQueryString({ q: next, ...FIRST_PAGE }, true),
    unlink: () => changeQueryString({ where: null, label: null, ...FIRST_PAGE }),
    clear: () =>
      changeQueryString({ filter: null, q: null, where: null, label: null, ...FIRST_PAGE }),
  };
}
