import { de } from './de.ts';
import { en, type Words } from './en.ts';

export function wordsFor(locale: string): Words {
  return locale.split('-')[0]?.toLowerCase() === 'de' ? de : en;
}
