import { de } from './de/index.ts';
import { en } from './en/index.ts';

// Everything that the product says to an application's users is in this folder, with one subfolder for
// each language. English gives the keys and their parameters, and the compiler holds the others to it.

export type Messages = typeof en;

/** Picks one message, with its parameters, from whichever language it is given. */
export type Message = (messages: Messages) => string;

export const ENGLISH: Messages = en;
export const LANGUAGES: Messages[] = [en, de];

/** English stands in for a language that has no folder. */
export function messagesFor(locale: string): Messages {
  const [language] = locale.toLowerCase().split('-');
  return LANGUAGES.find((messages) => messages.language === language) ?? ENGLISH;
}

/** Text that is the same in every language: an author's own words, or those of a library. */
export const verbatim =
  (text: string): Message =>
  () =>
    text;

/** Several sentences as one message, leaving out those that are absent. */
export const sentences =
  (...parts: (Message | undefined)[]): Message =>
  (messages) =>
    parts.flatMap((part) => part?.(messages) || []).join(' ');

/** By language. Unlike a message, this can be passed to another thread. */
export const inEveryLanguage = (message: Message): Record<string, string> =>
  Object.fromEntries(LANGUAGES.map((messages) => [messages.language, message(messages)]));
