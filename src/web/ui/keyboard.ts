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
