/** Seeded choices. `SEED` in the environment explores others. */
export function randomness(seed) {
  let state = seed + Number(process.env.SEED ?? 0) * 7919;
  function next() {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  }
  const below = (bound) => Math.floor(next() * bound);
  const pick = (items) => items[below(items.length)];
  return {
    below,
    pick,
    chance: (probability) => next() < probability,
    some: (items) => items.filter(() => next() < 0.4),
    orNull: (items) => (next() < 0.2 ? null : pick(items)),
    times: (count, make) => Array.from({ length: count }, (_, index) => make(index)),
  };
}
