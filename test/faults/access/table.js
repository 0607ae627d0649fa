import { isDeepStrictEqual } from 'node:util';

const grants = (expected) =>
  typeof expected === 'string' ? expected === 'permitted' : Object.keys(expected ?? {}).length > 0;

/** The access table. A cell is an actor, an entity, a record if it has one, and an action. */
export class Table {
  disagreements = [];
  /** By path: how many comparisons there were, and in how many the reference grants something. */
  counts = {};
  #tried = new Set();

  /** `share` is the part of the barred cells that is tried; of the open ones, thrice that. */
  constructor(random, share) {
    Object.assign(this, { random, share });
  }

  /** Each outcome of a role, a state and an action is tried once. */
  wants([actor, entity, row, action], outcome) {
    const key = [actor.role, entity.name, row?.state, action, outcome].join();
    if (this.#tried.has(key)) return false;
    this.#tried.add(key);
    const isOpen = outcome === 'permitted' || outcome === true;
    return this.random.chance(this.share * (isOpen ? 3 : 1));
  }

  compare(path, [actor, entity, row, action], observed, expected, note) {
    this.counts[path] ??= { compared: 0, granted: 0 };
    this.counts[path].compared++;
    if (grants(expected)) this.counts[path].granted++;
    const isSentToSignIn = !actor.id && !actor.link && observed === 'UNAUTHENTICATED';
    if (isSentToSignIn && ['FORBIDDEN', 'NOT_FOUND'].includes(expected)) return;
    if (isDeepStrictEqual(observed, expected)) return;
    const cell = `${actor.name} (${actor.role}): ${action}, ${entity.name} ${row?.state ?? ''}`;
    this.disagreements.push(`${path}, ${cell}: ${JSON.stringify({ observed, expected, note })}`);
  }
}
