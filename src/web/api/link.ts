import { LINK_PAGE } from '../../core/access/links.ts';

// Someone who opens a secret link acts by it in that tab, whoever is signed in to the browser.

const KEY = 'ninefold.link';

function heldSecret(): string | null {
  const given = location.pathname === LINK_PAGE ? location.hash.slice(1) : '';
  try {
    if (given) sessionStorage.setItem(KEY, given);
    return sessionStorage.getItem(KEY);
  } catch {
    // Without storage, the link lasts as long as the page.
    return given || null;
  }
}

export const linkSecret = heldSecret();

export const linkHeader = (): Record<string, string> =>
  linkSecret ? { authorization: `Bearer ${encodeURIComponent(linkSecret)}` } : {};

export function leaveLink(): void {
  try {
    sessionStorage.removeItem(KEY);
  } finally {
    location.assign('/');
  }
}

/** Opening another link in the same tab changes only the hash, which loads no page. */
export function followLinkChanges(): void {
  window.addEventListener('hashchange', () => {
    if (location.pathname === LINK_PAGE) location.reload();
  });
}
