import type { Entity } from '../../core/model/entity.ts';
import { isFinal, leadsOut, type Offer, type Snapshot, type SnapshotRow } from './snapshot.ts';
import type { Trace } from './trace.ts';

/** A record that may be stuck: no record with its `stuckKey` has been seen to leave its state. */
export interface Suspect {
  stuckKey: string;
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

function exitsAmong(row: SnapshotRow, offers: Offer[]): string[] {
  const actions = new Set(offers.map(({ action }) => action));
  return [...actions].filter((action) => leadsOut(row, action)).sort();
}

/**
 * Equal for records that would be stuck for the same reason: they are in the same situation, with
 * the same ways out on offer. Nothing if the record is finished, or waits for a timer or a reply.
 */
export function stuckKeyOf(
  snapshot: Snapshot,
  row: SnapshotRow,
  offers: Offer[],
): string | undefined {
  const isAwaited =
    snapshot.calls.some(({ record }) => record === row.id) ||
    snapshot.timers.some(
      ({ record, transition }) => record === row.id && leadsOut(row, transition),
    );
  if (row.state === null || isFinal(row) || isAwaited) return undefined;
  return `${row.situation} ${exitsAmong(row, offers)}`;
}

export class Suspects {
  readonly stuck: Suspect[] = [];
  private readonly open = new Map<string, Suspect>();
  private readonly cleared = new Set<string>();
  /** The stuck keys that this walk's records have had in their present states. */
  private watched: Pick<Suspect, 'stuckKey' | 'record' | 'state'>[] = [];

  startWalk(from?: Suspect): void {
    this.watched = from ? [from] : [];
  }

  note(trace: Trace, snapshot: Snapshot, row: SnapshotRow, offers: Offer[]): void {
    const stuckKey = stuckKeyOf(snapshot, row, offers);
    const { entity, state, name: record } = row;
    if (!stuckKey || !state || this.cleared.has(stuckKey)) return;
    this.watched.push({ stuckKey, record, state });
    if (this.open.has(stuckKey)) return;
    const exits = exitsAmong(row, offers);
    const sofar = { people: trace.people, moves: [...trace.moves] };
    this.open.set(stuckKey, {
      stuckKey,
      entity,
      state,
      record,
      trace: sofar,
      exits,
      effort: 0,
      isShrunk: false,
    });
  }

  /** Clears the stuck keys of the records that have changed their state or are gone. */
  update({ rows }: Snapshot): void {
    this.watched = this.watched.filter(({ stuckKey, record, state }) => {
      if (rows.some((row) => row.name === record && row.state === state)) return true;
      this.cleared.add(stuckKey);
      this.open.delete(stuckKey);
      return false;
    });
  }

  isCleared({ stuckKey }: Suspect): boolean {
    return this.cleared.has(stuckKey);
  }

  /** The next suspect to work on: the oldest, preferring those that offer nobody a way out. */
  next(): Suspect | undefined {
    const waiting = this.undecided();
    return waiting.find(({ exits }) => exits.length === 0) ?? waiting[0];
  }

  /** The stuck records, without those that a later walk happened to move on. */
  confirmed(): Suspect[] {
    return this.stuck.filter((suspect) => !this.isCleared(suspect));
  }

  private undecided(): Suspect[] {
    const known = this.confirmed();
    return [...this.open.values()].filter(
      ({ entity, state }) => !known.some((it) => it.entity === entity && it.state === state),
    );
  }
}
