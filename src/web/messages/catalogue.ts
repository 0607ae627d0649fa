import { de } from './de.ts';
import { en, type Messages } from './en.ts';

const CATALOGUES = new Map([
  ['en', en],
  ['de', de],
]);

/** The product's own words. Read it while rendering, never while a module loads. */
export let t: Messages = en;

export function chooseLanguage(locale: string): void {
  t = messagesFor(locale);
}

export function messagesFor(locale: string): Messages {
  return CATALOGUES.get(locale.split('-')[0]?.toLowerCase() ?? '') ?? en;
}
