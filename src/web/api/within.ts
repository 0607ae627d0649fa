import { withQuery } from './request.ts';

// The organisation that this tab's requests are narrowed to. A new tab starts with the last choice.

const KEY = 'ninefold.within';

function remembered(): string {
  try {
    return sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? '';
  } catch {
    return '';
  }
}

let within = remembered();

/** Takes an id, or '' for all. Says whether that is a change. */
export function narrowTo(id: string): boolean {
  if (id === within) return false;
  within = id;
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(KEY, id);
  } catch {
    // Without storage, the choice lasts as long as the page.
  }
  return true;
}

export const withinHeader = (): Record<string, string> =>
  within ? { 'ninefold-within': within } : {};

/** For a link or a stream, which can send no header. */
export const withinQuery = (path: string) => withQuery(path, { within });
