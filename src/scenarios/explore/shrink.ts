import { Decimal } from '../../core/values/decimal.ts';
import { literal } from '../read/values.ts';
import type { Entry, Given, Move } from '../scenario.ts';
import { entriesOf, namesAmong, namesUsedBy, renamed, type Trace, withEntries } from './trace.ts';
import { traceText } from './write.ts';

export interface Shrinking {
  /** Plays the moves that can still be made. If the finding shows, gives those that led to it. */
  reproduce(candidate: Trace): Promise<Trace | undefined>;
  /** Whether people may be dropped, merged or given fewer roles. */
  recasts: boolean;
  /** Other moves that may do in place of this one. */
  alternatives?(move: Move): Move[];
  isOver?(): boolean;
}

const MOST_TRIALS = 4000;
const ONE = Decimal.from(1);

/** Fewer steps first, then fewer people, then less to read. */
function isSmaller(one: Trace, other: Trace): boolean {
  const difference =
    one.moves.length - other.moves.length ||
    one.people.length - other.people.length ||
    traceText(one).length - traceText(other).length;
  return difference < 0;
}

const spliced = <Item>(items: Item[], at: number, count: number, ...added: Item[]) => [
  ...items.slice(0, at),
  ...added,
  ...items.slice(at + count),
];

/** First all that the last move's record does not refer to, then one record at a time. */
function* withFewerRecords({ people, moves }: Trace, { recasts }: Shrinking): Generator<Trace> {
  const subjectOf = (move: Move) =>
    'record' in move ? move.record : 'name' in move ? move.name : undefined;
  const needed = new Set(moves.slice(-1).flatMap(namesUsedBy));
  for (const name of needed) {
    const own = moves.filter((move) => subjectOf(move) === name);
    for (const other of own.flatMap(namesUsedBy)) needed.add(other);
  }
  const keeping = (isKept: (name: string) => boolean): Trace => ({
    people,
    moves: moves.filter((move) => [subjectOf(move)].every((name) => !name || isKept(name))),
  });
  const slice = keeping((name) => needed.has(name));
  yield recasts ? withoutBystanders(slice) : slice;
  for (const dropped of new Set(moves.map(subjectOf))) yield keeping((name) => name !== dropped);
}

/** Runs of every short length too: steps that undo one another can only go together. */
function* withFewerMoves({ people, moves }: Trace): Generator<Trace> {
  for (let length = moves.length >> 1; length > 0; length = length > 8 ? length >> 1 : length - 1) {
    const stride = length > 4 && moves.length > 16 ? length : 1;
    for (let at = moves.length - length; at >= 0; at -= stride) {
      yield { people, moves: spliced(moves, at, length) };
    }
  }
}

/** An update becomes part of the creation, and two waits become one. */
function* withJoinedMoves({ people, moves }: Trace, { recasts }: Shrinking): Generator<Trace> {
  for (const [at, move] of moves.entries()) {
    const previous = moves[at - 1];
    if (move.kind === 'wait' && previous?.kind === 'wait') {
      const milliseconds = previous.milliseconds + move.milliseconds;
      yield { people, moves: spliced(moves, at - 1, 2, { kind: 'wait', milliseconds }) };
    }
    if (move.kind !== 'update') continue;
    const merged = (values: Entry[]) => [
      ...values.filter(({ name }) => !move.values.some((entry) => entry.name === name)),
      ...move.values,
    ];
    yield {
      people: people.map((it) =>
        recasts && it.name === move.record ? { ...it, values: merged(it.values) } : it,
      ),
      moves: spliced(moves, at, 1).map((it) =>
        it.kind === 'create' && it.name === move.record ? { ...it, values: merged(it.values) } : it,
      ),
    };
  }
}

function* simplerValues(given: Given): Generator<Given> {
  if (given.kind === 'map') {
    for (const entries of simplerEntries(given.entries)) yield { kind: 'map', entries };
  } else if (given.kind === 'list') {
    for (const [at, item] of given.items.entries()) {
      yield { kind: 'list', items: spliced(given.items, at, 1) };
      for (const simpler of simplerValues(item)) {
        yield { kind: 'list', items: spliced(given.items, at, 1, simpler) };
      }
    }
  } else if (given.kind === 'literal' && given.value instanceof Decimal) {
    if (given.value.compare(ONE) !== 0) yield literal(ONE);
  }
}

function* simplerEntries(entries: Entry[]): Generator<Entry[]> {
  for (const [at, { name, value }] of entries.entries()) {
    yield spliced(entries, at, 1);
    for (const simpler of simplerValues(value))
      yield spliced(entries, at, 1, { name, value: simpler });
  }
}

function* withSimplerMoves(
  { people, moves }: Trace,
  { alternatives }: Shrinking,
): Generator<Trace> {
  for (const [at, move] of moves.entries()) {
    const simpler = [...simplerEntries(entriesOf(move))].map((it) => withEntries(move, it));
    for (const other of [...(alternatives?.(move) ?? []), ...simpler]) {
      yield { people, moves: spliced(moves, at, 1, other) };
    }
  }
}

export function withoutBystanders({ people, moves }: Trace): Trace {
  const needed = new Set(moves.flatMap(namesUsedBy));
  for (const name of needed) {
    const values = people.find((person) => person.name === name)?.values ?? [];
    for (const other of namesAmong(values)) needed.add(other);
  }
  return { people: people.filter(({ name }) => needed.has(name)), moves };
}

function* withSmallerCast(trace: Trace, { recasts }: Shrinking): Generator<Trace> {
  if (!recasts) return;
  const { people, moves } = trace;
  const essential = withoutBystanders(trace);
  if (essential.people.length < people.length) yield essential;
  for (const [at, { name, values }] of people.entries()) {
    const others = spliced(people, at, 1);
    for (const other of others)
      yield renamed({ people: others, moves }, new Map([[name, other.name]]));
    for (const simpler of simplerEntries(values)) {
      yield { people: spliced(people, at, 1, { name, values: simpler }), moves };
    }
  }
}

const PASSES = [
  withFewerRecords,
  withSmallerCast,
  withFewerMoves,
  withJoinedMoves,
  withSimplerMoves,
];

/** Goes on until no single change gives a smaller trace that still shows the finding. */
export async function shrink(trace: Trace, shrinking: Shrinking): Promise<Trace> {
  const tried = new Set<string>();
  const isOver = () => tried.size >= MOST_TRIALS || shrinking.isOver?.();
  let best = trace;

  async function improves(candidate: Trace): Promise<boolean> {
    const text = traceText(candidate);
    if (tried.has(text)) return false;
    tried.add(text);
    const shown = await shrinking.reproduce(candidate);
    if (!shown || !isSmaller(shown, best)) return false;
    best = shown;
    return true;
  }

  for (let before: Trace | undefined; before !== best; ) {
    before = best;
    for (const pass of PASSES) {
      let candidates = [...pass(best, shrinking)];
      // After a success it carries on from the same place: what failed before will mostly fail again.
      for (let at = 0; at < candidates.length && !isOver(); ) {
        if (await improves(candidates[at] as Trace)) candidates = [...pass(best, shrinking)];
        else at++;
      }
    }
  }
  return best;
}
