import type { Span } from '../reporter.ts';
import type { Context } from './context.ts';

/** What is read and checked, but has no effect in this release. */
const NOT_ENFORCED = new Map([
  ['was', 'Stored data is not renamed.'],
  ['signUp', 'Only an administrator gives roles.'],
  ['never', 'Nothing searches for steps that break a promise.'],
  ['import', 'There is no import.'],
  ['adopt', 'There is no import.'],
  ['export', 'There is no export.'],
  ['MAX_IMPORT_ROWS', 'There is no import.'],
]);

export function warnIfNotEnforced(context: Context, word: string, span: Span | undefined): void {
  const help = NOT_ENFORCED.get(word);
  if (!help || !span) return;
  context.reporter.warning(span, 'not-enforced', `\`${word}\` is not enforced yet.`, help);
}
