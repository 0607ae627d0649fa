import { useCallback, useEffect, useState } from 'react';
import { useApplication } from '../model/application.ts';

const PREFIX = 'ninefold.draft ';

/** A draft as plain text, with the path of its page, for when its form can no longer be shown. */
interface Copy {
  page: string;
  text: string;
}

function stored<Draft>(key: string): Draft | null {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? 'null') as Draft | null;
  } catch {
    return null;
  }
}

function store(key: string, draft: unknown): void {
  try {
    if (draft === null) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(draft));
  } catch {
    // Without storage, the draft lasts as long as its form.
  }
}

function keysStartingWith(prefix: string): string[] {
  try {
    return Object.keys(sessionStorage).filter((key) => key.startsWith(prefix));
  } catch {
    // Nothing can have been stored.
    return [];
  }
}

function useDraftKey(name: string): string {
  return `${PREFIX}${useApplication().me?.id} ${name}`;
}

export function forgetDrafts(): void {
  for (const key of keysStartingWith(PREFIX)) store(key, null);
}

/**
 * Unsaved typing, which survives leaving the page and reloading it. It belongs to one person in one
 * tab, and goes when the tab is closed, so closing asks first.
 */
export function useDraft<Draft extends object>(name: string, asText: (draft: Draft) => string) {
  const key = useDraftKey(name);
  const [page] = useState(location.pathname);
  const [restored, setRestored] = useState(() => stored<Draft>(key));
  const [draft, setDraft] = useState(restored);
  // A form whose name changes takes up the draft of that name, and otherwise takes its own along.
  const [place, setPlace] = useState<{ key: string; left?: string }>({ key });
  if (place.key !== key) {
    const waiting = stored<Draft>(key);
    setPlace({ key, left: waiting ? undefined : place.key });
    setRestored(waiting);
    if (waiting) setDraft(waiting);
  }
  useEffect(() => {
    if (place.left) store(place.left, null);
  }, [place]);
  const dirty = draft !== null;
  const text = draft ? asText(draft) : '';

  useEffect(
    () => store(key, draft && { ...draft, copy: { page, text } satisfies Copy }),
    [key, draft, page, text],
  );

  useEffect(() => {
    if (!dirty) return;
    const ask = (event: Event) => event.preventDefault();
    window.addEventListener('beforeunload', ask);
    return () => window.removeEventListener('beforeunload', ask);
  }, [dirty]);

  const discard = useCallback(() => {
    // At once, because the form may be gone before the next effect.
    store(key, null);
    setDraft(null);
    setRestored(null);
  }, [key]);

  return { draft, setDraft, discard, restored };
}

/** The text of this page's drafts whose names start with `name`. */
export function useDraftTexts(name: string) {
  const prefix = useDraftKey(name);
  const [drafts, setDrafts] = useState(() =>
    keysStartingWith(prefix).flatMap((key) => {
      const copy = stored<{ copy?: Copy }>(key)?.copy;
      return copy?.text && copy.page === location.pathname ? { key, text: copy.text } : [];
    }),
  );
  function discard() {
    for (const { key } of drafts) store(key, null);
    setDrafts([]);
  }
  return { texts: drafts.map(({ text }) => text), discard };
}
