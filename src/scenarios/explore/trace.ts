import { namesIn } from '../play/people.ts';
import type { Checks, Entry, Given, Move, Persona, Request } from '../scenario.ts';

/** People, and moves that succeed one after another from an empty database. */
export interface Trace {
  people: Persona[];
  moves: Move[];
}

export const NO_CHECKS: Checks = { expect: [], hidden: [], can: [], cannot: [] };

export function isRequest(move: Move): move is Request {
  return !['wait', 'called', 'reply', 'receive', 'find', 'broken'].includes(move.kind);
}

export function entriesOf(move: Move): Entry[] {
  if (move.kind === 'do') return move.input;
  return 'values' in move ? move.values : [];
}

export function withEntries(move: Move, entries: Entry[]): Move {
  if (move.kind === 'do') return { ...move, input: entries };
  return 'values' in move ? { ...move, values: entries } : move;
}

export function namesAmong(entries: Entry[]): string[] {
  return entries.flatMap(({ value }) => namesIn(value));
}

export function namesUsedBy(move: Move): string[] {
  return [
    ...(isRequest(move) && move.as ? [move.as] : []),
    ...('record' in move ? [move.record] : []),
    ...('body' in move && move.body ? namesIn(move.body) : []),
    ...(move.kind === 'do' && move.reply?.body ? namesIn(move.reply.body) : []),
    ...namesAmong(entriesOf(move)),
  ];
}

/** Changes every use of a name, and the place where it is given. */
export function renamed({ people, moves }: Trace, names: Map<string, string>): Trace {
  const next = (name: string) => names.get(name) ?? name;
  const inEntries = (entries: Entry[]) =>
    entries.map(({ name, value }) => ({ name, value: inValue(value) }));
  function inValue(given: Given): Given {
    if (given.kind === 'list') return { ...given, items: given.items.map(inValue) };
    if (given.kind === 'map') return { ...given, entries: inEntries(given.entries) };
    return given.kind === 'name' ? { ...given, name: next(given.name) } : given;
  }
  function inMove(original: Move): Move {
    const move = { ...withEntries(original, inEntries(entriesOf(original))) };
    if (isRequest(move) && move.as) move.as = next(move.as);
    if ('record' in move) move.record = next(move.record);
    if ('name' in move && move.name) move.name = next(move.name);
    if ('body' in move && move.body) move.body = inValue(move.body);
    if (move.kind === 'do' && move.reply?.body)
      move.reply = { ...move.reply, body: inValue(move.reply.body) };
    return move;
  }
  return {
    people: people.map(({ name, values }) => ({ name: next(name), values: inEntries(values) })),
    moves: moves.map(inMove),
  };
}

/** `claim1`, `claim2`, …: the first that is free. */
export function recordName(entity: string, taken: { has(name: string): boolean }): string {
  const stem = entity.replace(/^./, (first) => first.toLowerCase());
  let count = 1;
  while (taken.has(`${stem}${count}`)) count++;
  return `${stem}${count}`;
}

/** The record that a move makes, names or acts on. */
export function recordOf(move: Move): string | undefined {
  if ('record' in move) return move.record;
  return 'name' in move ? move.name : undefined;
}

/** Without the moves on records that `names` do not lead to. */
export function movesLeadingTo(moves: Move[], names: string[]): Move[] {
  const needed = new Set<string | undefined>(names);
  for (const name of needed) {
    const own = moves.filter((move) => recordOf(move) === name);
    for (const other of own.flatMap(namesUsedBy)) needed.add(other);
  }
  return moves.filter((move) => needed.has(recordOf(move)) || recordOf(move) === undefined);
}
