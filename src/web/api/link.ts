import { LINK_PAGE } from '../../core/access/links.ts';

// Someone who opens a secret link acts by it in that tab, whoever is signed in to the browser. It lasts
// through reloads, Back and a visit to another site that a step sent them to. Any other address ends it.

const KEY = 'ninefold.link';
const AWAY = 'ninefold.link.away';

function heldSecret(): string | null {
  const given = globalThis.location?.pathname === LINK_PAGE ? location.hash.slice(1) : '';
  const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  try {
    if (given) sessionStorage.setItem(KEY, given);
    else if (arrival?.type === 'navigate' && !sessionStorage.getItem(AWAY))
      sessionStorage.removeItem(KEY);
    sessionStorage.removeItem(AWAY);
    return sessionStorage.getItem(KEY);
  } catch {
    // Without storage, the link lasts as long as the page.
    return given || null;
  }
}

export const linkSecret = heldSecret();

export const linkHeader = (): Record<string, string> =>
  linkSecret ? { authorization: `Bearer ${encodeURIComponent(linkSecret)}` } : {};

/** Goes to an address from which the person may be sent back, such as a payment page. */
export function goAway(address: string): void {
  try {
    if (linkSecret) sessionStorage.setItem(AWAY, 'yes');
  } finally {
    // Payment pages refuse to be framed.
    (window.top ?? window).location.href = address;
  }
}

export function leaveLink(): void {
  location.assign('/');
}

/** Opening another link in the same tab changes only the hash, which loads no page. */
export function followLinkChanges(): void {
  window.addEventListener('hashchange', () => {
    if (location.pathname === LINK_PAGE) location.reload();
  });
}
