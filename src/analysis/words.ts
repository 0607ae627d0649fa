export const code = (text: string) => `\`${text.replace(/\s+/g, ' ').trim()}\``;

/** As in "a, b and c". */
export function listed(items: readonly string[], conjunction = 'and'): string {
  if (items.length < 2) return items.join('');
  return `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

export const codes = (names: readonly string[], conjunction?: string) =>
  listed(names.map(code), conjunction);

/** As in "the states `a` and `b`". */
export function theNamed(noun: string, names: readonly string[]): string {
  return `the ${noun}${names.length === 1 ? '' : 's'} ${codes(names)}`;
}

export const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** A label for the middle of a sentence. An abbreviation keeps its capitals. */
export const uncapitalized = (label: string) =>
  label.replace(/^\p{Lu}(?=\p{Ll})/u, (first) => first.toLowerCase());
