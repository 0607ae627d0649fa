import { useEffect } from 'react';
import { usePathname, useSearch } from 'wouter/use-browser-location';
import type { EntityView } from '../../core/api/application.ts';
import { canBrowse } from '../model/application.ts';
import { tablePath } from './paths.ts';

interface Trail {
  label: string;
  href: string;
}

// Keyed by the entity's view, so a screen that a new specification lacks is forgotten with it.
const lastLists = new WeakMap<EntityView, Trail>();

/** Makes this table, board or calendar, with its filters, the way back from its records. */
export function useRememberedList(entity: EntityView, label: string): void {
  const href = usePathname() + useSearch();
  useEffect(() => {
    lastLists.set(entity, { label, href });
  }, [entity, label, href]);
}

export const lastList = (entity: EntityView) => lastLists.get(entity);

export function wayBack(entity: EntityView): Trail | undefined {
  const table = { label: entity.plural, href: tablePath(entity.name) };
  return lastLists.get(entity) ?? (canBrowse(entity) ? table : undefined);
}
