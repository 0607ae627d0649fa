// Screens, calls, effects and expression nodes are unions that are told apart by `kind`. Code that
// treats the kinds differently keeps a table with an entry for each, so that the compiler names
// every table that a new kind is missing from.

interface Kinded {
  kind: string;
}

/** The member of a union that has this kind. */
export type OfKind<Union extends Kinded, Kind extends Union['kind']> = Union & { kind: Kind };

/** A function for every kind. Each gets the item, narrowed to its kind, and then `Args`. */
export type KindTable<Union extends Kinded, Result, Args extends unknown[] = []> = {
  [Kind in Union['kind']]: (item: OfKind<Union, Kind>, ...args: Args) => Result;
};

/** Makes one function of a table: it runs the entry for the kind of the item that it is given. */
export function byKind<Union extends Kinded, Result, Args extends unknown[] = []>(
  table: KindTable<Union, Result, Args>,
): (item: Union, ...args: Args) => Result {
  return (item, ...args) => table[item.kind as Union['kind']](item, ...args);
}

/** The kinds of a table, in the order of its entries. */
export function kindsIn<Kind extends string>(table: Record<Kind, unknown>): Kind[] {
  return Object.keys(table) as Kind[];
}
