import type { Span } from '../reporter.ts';
import type { Context } from './context.ts';

/** What is read and checked, but has no effect in this release. */
const NOT_ENFORCED = new Map([['signUp', 'Only an administrator gives roles.']]);

export function warnIfNotEnforced(context: Context, word: string, span: Span | undefined): void {
  const help = NOT_ENFORCED.get(word);
  if (!help || !span) return;
  context.reporter.warning(span, 'not-enforced', `\`${word}\` is not enforced yet.`, help);
}
