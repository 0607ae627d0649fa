import type { browser } from '../../core/messages/en/browser.ts';
import { formatCount, inLanguage } from './languages.ts';

const FILES = import.meta.glob<typeof browser>('../../core/messages/*/browser.ts', {
  eager: true,
  import: 'browser',
});

export const messagesFor = (locale: string) => inLanguage(FILES, locale)(formatCount);

/** The product's own words. Read it while rendering, never while a module loads. */
export let t = messagesFor('en');

export function chooseLanguage(locale: string): void {
  t = messagesFor(locale);
}
