import { useMemo } from 'react';
import { navigate, useSearch } from 'wouter/use-browser-location';
import { withQuery } from '../api/request.ts';

export function tablePath(entity: string, where?: string): string {
  return withQuery(`/_/records/${entity}`, { where });
}

export function newPath(entity: string): string {
  return `/_/records/${entity}/new`;
}

export function editPath(entity: string, id: string): string {
  return `/_/records/${entity}/${encodeURIComponent(id)}/edit`;
}

/** The address that the visitor came for. It never leads to another site. */
export function pathAfterSignIn(): string {
  if (!['/_/sign-in', '/_/second-factor'].includes(location.pathname))
    return location.pathname + location.search;
  const next = new URLSearchParams(location.search).get('next') ?? '';
  return /^\/(?![/\\])[!-~]*$/.test(next) ? next : '/';
}

/** wouter's own hook decodes the query twice, which damages a `%` or `+` in a filter. */
export function useQueryString(): URLSearchParams {
  const search = useSearch();
  return useMemo(() => new URLSearchParams(search), [search]);
}

export function changeQueryString(
  changes: Record<string, string | string[] | null>,
  replace = false,
): void {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    query.delete(name);
    for (const item of [value ?? []].flat()) if (item) query.append(name, item);
  }
  navigate(location.pathname + (query.size ? `?${query}` : ''), { replace });
}
