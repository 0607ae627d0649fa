import { browser } from '../../core/messages/en/browser.ts';
import { formatCount, inLanguage } from './languages.ts';

const FILES = import.meta.glob<typeof browser>(
  ['../../core/messages/*/browser.ts', '!../../core/messages/en/browser.ts'],
  { import: 'browser' },
);

/** The product's own words. Read it while rendering, never while a module loads. */
export let t = browser(formatCount);

let wanted = 'en';

/** English comes with the page. Any other language is fetched, and the last that was asked for holds. */
export async function loadLanguage(locale: string): Promise<void> {
  wanted = locale;
  const words =
    (await inLanguage<(typeof FILES)[string] | undefined>(FILES, locale)?.()) ?? browser;
  if (wanted === locale) t = words(formatCount);
}
