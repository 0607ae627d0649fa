import type { KeyboardEvent } from 'react';

/** Up and down move between the elements that match, if the focus is on one of them. */
export function moveFocusWithArrows(event: KeyboardEvent<HTMLElement>, selector: string): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)];
  const index = items.findIndex((item) => item.contains(document.activeElement));
  if (index < 0) return;
  event.preventDefault();
  const next = items[index + step];
  (next?.querySelector('input') ?? next)?.focus();
}

export function submitOnControlEnter(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.stopPropagation();
  event.currentTarget.requestSubmit();
}

/**
 * Focuses the first input. One that is still being fetched is marked `coming`, and is waited for
 * unless the person goes on meanwhile. Gives a way to stop waiting.
 */
export function focusFirstInput(
  container: HTMLElement,
  selector = 'input, select, textarea',
): () => void {
  const waiting = new AbortController();
  const observer = new MutationObserver(attempt);
  function stop() {
    waiting.abort();
    observer.disconnect();
  }
  function attempt() {
    const first = container.querySelector<HTMLElement>(`${selector}, .coming`);
    if (!first || first.matches('.coming')) return;
    stop();
    first.focus();
  }
  observer.observe(container, { childList: true, subtree: true });
  for (const type of ['pointerdown', 'keydown'])
    window.addEventListener(type, stop, { signal: waiting.signal, capture: true });
  attempt();
  return stop;
}
