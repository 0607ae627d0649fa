import type { Reference } from '../../core/api/records.ts';

/** The name being typed after an `@` that ends at the caret, and where that `@` is. */
export function mentionAt(text: string, caret: number): { start: number; search: string } | null {
  const match = /(?<=^|[\s(])@([^\s@]{0,40})$/u.exec(text.slice(0, caret));
  return match && { start: match.index, search: match[1] ?? '' };
}

/** People type and see `@Name`; the API takes `@[Name](user:ID)`. */
export function encodeMentions(text: string, people: Reference[]): string {
  const ids = new Map(
    people.flatMap(({ id, title }) => (title ? [[title.toLowerCase(), id] as const] : [])),
  );
  if (ids.size === 0) return text;
  const names = [...ids.keys()]
    .toSorted((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'));
  const pattern = new RegExp(`(?<=^|[\\s(])@(${names.join('|')})(?![\\p{L}\\p{N}]|-\\p{L})`, 'giu');
  // Brackets would end the mention early.
  return text.replace(pattern, (typed, name: string) =>
    ids.get(name.toLowerCase())
      ? `@[${name.replace(/[[\]\\]/g, '')}](user:${ids.get(name.toLowerCase())})`
      : typed,
  );
}

const MOST_LOOKUPS = 20;

/**
 * The people whose whole name follows an `@`, though nobody picked them from the list. A name that two
 * of them share has an empty id, and so stays text.
 */
export async function peopleNamedIn(
  text: string,
  search: (words: string) => Promise<Reference[]>,
): Promise<Reference[]> {
  const starts = [...text.matchAll(/(?<=^|[\s(])@([\p{L}\p{N}][^\s@]*)( [\p{L}\p{N}]+)?/gu)];
  const searches = new Set(
    starts.flatMap(([, first = '', second = '']) => [first + second, first]),
  );
  const found = (
    await Promise.all([...searches].slice(0, 2 * MOST_LOOKUPS).map((words) => search(words)))
  ).flat();
  const isShared = ({ id, title }: Reference) =>
    found.some((other) => other.title?.toLowerCase() === title?.toLowerCase() && other.id !== id);
  return found.map((person) => (isShared(person) ? { ...person, id: '' } : person));
}
