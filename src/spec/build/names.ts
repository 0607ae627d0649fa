import { quote, type Span } from '../reporter.ts';
import type { Scalar } from '../yaml/node.ts';
import type { NamedDraft } from '../yaml/shape.ts';
import type { Context } from './context.ts';

export function reportReserved({ reporter }: Context, name: Scalar, help: string): void {
  reporter.error(name.span, 'reserved-name', `The name ${quote(name.value)} is reserved.`, help);
  reporter.suppressUsesOf(name.value);
}

/** Drops reserved names, and those that differ from another only by case: SQLite would merge them. */
export function withoutCaseClashes<Draft>(
  context: Context,
  drafts: NamedDraft<Draft>[],
  reserved: readonly string[],
): NamedDraft<Draft>[] {
  const seen = new Map<string, string>();
  return drafts.filter(({ name }) => {
    const folded = name.value.toLowerCase();
    const twin = seen.get(folded);
    if (reserved.some((word) => word.toLowerCase() === folded)) {
      if (context.reporter.isExcused(name.value) && !/^[a-z]/.test(name.value)) return false;
      reportReserved(context, name, 'Choose another name; `label` sets the words that people see.');
      return false;
    }
    if (twin === undefined) return seen.set(folded, name.value);
    const message = `${quote(name.value)} differs from ${quote(twin)} only by case.`;
    context.reporter.error(name.span, 'duplicate-name', message, 'Rename one of them.');
    context.reporter.suppressUsesOf(name.value);
    return false;
  });
}

interface Renamed {
  was?: Scalar | Scalar[];
  keys: { was?: Span };
}

/** A name given in `was` must not be in use any more, and only one item may claim it. */
export function checkFormerNames(
  context: Context,
  drafts: NamedDraft<Renamed>[],
  builtIn: readonly string[] = [],
): void {
  const taken = new Set([...builtIn, ...drafts.map(({ name }) => name.value)]);
  for (const { draft } of drafts) {
    for (const { value, span } of [draft?.was ?? []].flat()) {
      if (taken.has(value)) {
        const message = `${quote(value)} is still in use, so it cannot be a former name here.`;
        context.reporter.error(span, 'duplicate-name', message);
      }
      taken.add(value);
    }
  }
}
