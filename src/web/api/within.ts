import type { RouteKey } from '../../core/api/routes.ts';
import { screenAt } from '../../core/model/routes.ts';
import type { Screen } from '../../core/model/screen.ts';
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
let screens: Screen[] = [];

export function knowScreens(declared: Screen[]): void {
  screens = declared;
}

/** A screen with `params` shows what its address names, whichever organisation is chosen. */
export const isChoiceSetAside = () =>
  within !== '' && screenAt(screens, location.pathname)?.screen.params !== undefined;

/** A value that is unique within an organisation names a record only once that is known. */
const NAMING_ROUTES: RouteKey[] = ['GET /api/screen', 'GET /api/records/:entity/:id/address'];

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
  if (route === 'GET /api/app') return true;
  if (isChoiceSetAside()) return false;
  return (
    !isOnlyOne || NAMING_ROUTES.includes(route) || (method !== 'GET' && !route.includes(':id'))
  );
}

export const withinHeader = (): Record<string, string> =>
  within ? { 'ninefold-within': within } : {};

/** For a download, which can send no header. */
export const withinQuery = (path: string) =>
  isOnlyOne || isChoiceSetAside() ? path : withQuery(path, { within });
