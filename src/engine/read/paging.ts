import type { Paged } from '../../core/api/records.ts';
import { refusal } from '../../core/errors.ts';
import { isStorable } from '../../core/values/text.ts';
import type { Context } from '../context.ts';

export interface PageRequest {
  limit?: number;
  after?: string;
}

const DEFAULT_PAGE_SIZE = 50;

/** A limit above `MAX_PAGE_SIZE` is lowered to it. */
export function pageSize(
  { app }: Context,
  { limit = DEFAULT_PAGE_SIZE, after = '' }: PageRequest,
): number {
  if (!Number.isInteger(limit) || limit < 1)
    throw refusal('BAD_REQUEST', (m) => m.requests.badLimit, 'limit');
  if (!isStorable(after)) throw refusal('BAD_REQUEST', (m) => m.requests.badAfter, 'after');
  return Math.min(limit, app.model.limits.MAX_PAGE_SIZE);
}

/** `fetched` holds one item more than the page if there is a next one, unless it was cut short by size. */
export function pageOf<Item>(
  fetched: Item[],
  size: number,
  cursorOf: (last: Item) => string,
  isCut = false,
): Paged<Item> {
  const items = fetched.slice(0, size);
  return { items, next: isCut || fetched.length > size ? cursorOf(items.at(-1) as Item) : null };
}
