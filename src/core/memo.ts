/** A cache that forgets its oldest entry when full, since its keys may come from requests. */
export class BoundedCache<Key, Value> {
  private readonly entries = new Map<Key, Value>();

  constructor(private readonly capacity: number) {}

  get(key: Key, make: () => Value): Value {
    const cached = this.entries.get(key);
    if (cached !== undefined) return cached;
    const value = make();
    if (this.entries.size >= this.capacity)
      this.entries.delete(this.entries.keys().next().value as Key);
    this.entries.set(key, value);
    return value;
  }
}

/** Remembers what is derived from a frozen part of the model for as long as that part lives. */
export function memoize<Key extends object, Value>(
  derive: (key: Key) => Value,
): (key: Key) => Value {
  const derived = new WeakMap<Key, Value>();
  return (key) => {
    const known = derived.get(key);
    if (known !== undefined || derived.has(key)) return known as Value;
    const value = derive(key);
    derived.set(key, value);
    return value;
  };
}
