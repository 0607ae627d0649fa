import { useCallback, useEffect, useState } from 'react';
import { useApplication } from '../model/application.ts';

const PREFIX = 'ninefold.draft ';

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

export function forgetDrafts(): void {
  try {
    for (const key of Object.keys(sessionStorage)) if (key.startsWith(PREFIX)) store(key, null);
  } catch {
    // Nothing can have been stored.
  }
}

/**
 * Unsaved typing, which survives leaving the page and reloading it. It belongs to one person in one
 * tab, and goes when the tab is closed, so closing asks first.
 */
export function useDraft<Draft>(name: string) {
  const key = `${PREFIX}${useApplication().me?.id} ${name}`;
  const [restored, setRestored] = useState(() => stored<Draft>(key));
  const [draft, setDraft] = useState(restored);
  const dirty = draft !== null;

  useEffect(() => store(key, draft), [key, draft]);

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

  return { draft, setDraft, discard, restored: restored !== null };
}
