import type { Reference } from '../../core/api/records.ts';

/** The name being typed after an `@` that ends at the caret, and where that `@` is. */
export function mentionAt(text: string, caret: number): { start: number; search: string } | null {
  const match = /(?<=^|[\s(])@([^\s@]{0,40})$/u.exec(text.slice(0, caret));
  return match && { start: match.index, search: match[1] ?? '' };
}

/** People type and see `@Name`; the API takes `@[Name](user:ID)`. */
export function encodeMentions(text: string, people: Reference[]): string {
  const ids = new Map(people.flatMap(({ id, title }) => (title ? [[title, id] as const] : [])));
  if (ids.size === 0) return text;
  const names = [...ids.keys()]
    .toSorted((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'));
  const pattern = new RegExp(`(?<=^|[\\s(])@(${names.join('|')})(?![\\p{L}\\p{N}])`, 'gu');
  // Brackets would end the mention early.
  return text.replace(
    pattern,
    (_, name: string) => `@[${name.replace(/[[\]\\]/g, '')}](user:${ids.get(name)})`,
  );
}
