/**
 * A cache that forgets its oldest entries when full, since its keys may come from requests. Where
 * entries differ in size, `sizeOf` weighs them, and `capacity` is in its unit.
 */
export class BoundedCache<Key, Value> {
  private readonly entries = new Map<Key, { value: Value; size: number }>();
  /** Kept between evictions, since a new iterator would first pass over every deleted entry. */
  private oldest: Iterator<Key> | undefined;
  private used = 0;

  constructor(
    private readonly capacity: number,
    private readonly sizeOf: (key: Key, value: Value) => number = () => 1,
  ) {}

  get(key: Key, make: () => Value): Value {
    const cached = this.entries.get(key);
    if (cached) return cached.value;
    const value = make();
    this.set(key, value);
    return value;
  }

  has(key: Key): boolean {
    return this.entries.has(key);
  }

  /** An entry that is larger than the whole cache is not kept. */
  set(key: Key, value: Value): void {
    this.delete(key);
    const size = this.sizeOf(key, value);
    if (size > this.capacity) return;
    while (this.used + size > this.capacity) {
      this.oldest ??= this.entries.keys();
      this.delete(this.oldest.next().value);
    }
    this.entries.set(key, { value, size });
    this.used += size;
  }

  delete(key: Key): void {
    this.used -= this.entries.get(key)?.size ?? 0;
    this.entries.delete(key);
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
