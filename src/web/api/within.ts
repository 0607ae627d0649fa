import { linkSecret } from './link.ts';
import { type RouteRequest, withQuery } from './request.ts';

// The organisation that this tab's requests are narrowed to. A new tab starts with the last choice.

const KEY = 'ninefold.within';

function remembered(): string {
  try {
    return sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? '';
  } catch {
    return '';
  }
}

let within = linkSecret ? '' : remembered();
let isOnlyOne = false;

/** Takes an id, or '' for all. Says whether that is a change. */
export function narrowTo(id: string, isOnly: boolean): boolean {
  if (id === within && isOnly === isOnlyOne) return false;
  within = id;
  isOnlyOne = isOnly;
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(KEY, id);
  } catch {
    // Without storage, the choice lasts as long as the page.
  }
  return true;
}

/**
 * A member of one organisation cannot switch, so it only takes in what they create. Narrowing more
 * would hide for good what they may read elsewhere, such as an invitation to a second.
 */
export function isNarrowed({ method, route }: RouteRequest<unknown>): boolean {
  return !isOnlyOne || route === 'GET /api/app' || (method !== 'GET' && !route.includes(':id'));
}

export const withinHeader = (): Record<string, string> =>
  within ? { 'ninefold-within': within } : {};

/** For a download, which can send no header. */
export const withinQuery = (path: string) => (isOnlyOne ? path : withQuery(path, { within }));
