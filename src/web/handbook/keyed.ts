/** For lists that hold no state and are never reordered, a place is key enough. */
export function keyed<Item>(items: Item[]): [number, Item][] {
  return [...items.entries()];
}
