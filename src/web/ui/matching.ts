function folded(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}

/** Like the server's search, it ignores case and accents. */
export function matchesSearch(text: string, search: string): boolean {
  return folded(text).includes(folded(search.trim()));
}
