import type { Entity } from '../../core/model/entity.ts';
import { isFinal, leadsOut, type Offer, type Piece, type Scene } from './scene.ts';
import type { Trace } from './trace.ts';

/** A kind of record that has not yet been seen to leave its state, and steps that lead to one. */
export interface Suspect {
  plight: string;
  entity: Entity;
  state: string;
  record: string;
  trace: Trace;
  /** The transitions out that somebody may try. */
  exits: string[];
  /** How many steps have gone into moving it on. */
  effort: number;
  isShrunk: boolean;
}

function exitsAmong(piece: Piece, offers: Offer[]): string[] {
  const actions = new Set(offers.map(({ action }) => action));
  return [...actions].filter((action) => leadsOut(piece, action)).sort();
}

/** What tells one record's difficulty from another's. It has none while the system is yet to act. */
export function plightOf(scene: Scene, piece: Piece, offers: Offer[]): string | undefined {
  const isAwaited =
    scene.calls.some(({ record }) => record === piece.id) ||
    scene.timers.some(
      ({ record, transition }) => record === piece.id && leadsOut(piece, transition),
    );
  if (piece.state === null || isFinal(piece) || isAwaited) return undefined;
  return `${piece.situation} ${exitsAmong(piece, offers)}`;
}

export class Suspects {
  readonly stuck: Suspect[] = [];
  private readonly open = new Map<string, Suspect>();
  private readonly cleared = new Set<string>();
  /** The plights that this walk's records have been in, in their present states. */
  private watched: Pick<Suspect, 'plight' | 'record' | 'state'>[] = [];

  startWalk(from?: Suspect): void {
    this.watched = from ? [from] : [];
  }

  note(trace: Trace, scene: Scene, piece: Piece, offers: Offer[]): void {
    const plight = plightOf(scene, piece, offers);
    const { entity, state, name: record } = piece;
    if (!plight || !state || this.cleared.has(plight)) return;
    this.watched.push({ plight, record, state });
    if (this.open.has(plight)) return;
    const exits = exitsAmong(piece, offers);
    const sofar = { people: trace.people, moves: [...trace.moves] };
    this.open.set(plight, {
      plight,
      entity,
      state,
      record,
      trace: sofar,
      exits,
      effort: 0,
      isShrunk: false,
    });
  }

  /** Clears the plights of the records that have changed their state or are gone. */
  update({ pieces }: Scene): void {
    this.watched = this.watched.filter(({ plight, record, state }) => {
      if (pieces.some((piece) => piece.name === record && piece.state === state)) return true;
      this.cleared.add(plight);
      this.open.delete(plight);
      return false;
    });
  }

  isCleared({ plight }: Suspect): boolean {
    return this.cleared.has(plight);
  }

  /** The oldest, but first those that offer nobody a way out. One stuck record a state is enough. */
  next(): Suspect | undefined {
    const waiting = this.unsettled();
    return waiting.find(({ exits }) => exits.length === 0) ?? waiting[0];
  }

  /** Without those that a later walk happened to move on. */
  confirmed(): Suspect[] {
    return this.stuck.filter((suspect) => !this.isCleared(suspect));
  }

  private unsettled(): Suspect[] {
    const known = this.confirmed();
    return [...this.open.values()].filter(
      ({ entity, state }) => !known.some((it) => it.entity === entity && it.state === state),
    );
  }
}
