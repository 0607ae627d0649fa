import type { Random } from './random.ts';
import { isFinal, type Snapshot, type SnapshotRow } from './snapshot.ts';
import type { Trace } from './trace.ts';

/** A situation to go on from, with the shortest known trace that leads to it. */
export interface Checkpoint {
  trace: Trace;
  /** The record that is in it, unless it is about several. */
  record?: string;
  /** Checkpoints of one family are much alike, and so share one chance of being picked. */
  family: string;
  weight: number;
  picks: number;
}

const LONGEST_TRACE = 60;
const LARGEST_GROUP = 3;

/** The situations seen so far, as places to go on from. */
export class Frontier {
  private readonly checkpoints = new Map<string, Checkpoint>();
  private readonly families = new Map<string, number>();

  note({ rows }: Snapshot, trace: Trace): void {
    const groups = new Map<string, number>();
    for (const row of rows) {
      const place = `${row.entity.name} ${row.state}`;
      const family = `${place} ${row.score}`;
      this.add(row.situation, { trace, record: row.name, family, weight: weightOf(row) });
      if (row.state !== null) groups.set(place, (groups.get(place) ?? 0) + 1);
    }
    // Many promises are about several records, so several in one state make a checkpoint too.
    for (const [place, size] of groups) {
      if (size < 2) continue;
      this.add(`${Math.min(size, LARGEST_GROUP)} ${place}`, { trace, family: 'crowds', weight: 3 });
    }
  }

  /** Prefers what is close to breaking a promise, and what has seldom been picked. */
  pick(random: Random): Checkpoint | undefined {
    const checkpoint = random.weighted(
      [...this.checkpoints.values()],
      ({ weight, picks, family }) => weight / (1 + picks) ** 2 / (this.families.get(family) ?? 1),
    );
    if (checkpoint) checkpoint.picks++;
    return checkpoint;
  }

  private add(key: string, checkpoint: Omit<Checkpoint, 'picks'>): void {
    const known = this.checkpoints.get(key);
    if (checkpoint.trace.moves.length >= (known?.trace.moves.length ?? LONGEST_TRACE)) return;
    this.checkpoints.set(key, { ...checkpoint, picks: known?.picks ?? 0 });
    if (!known)
      this.families.set(checkpoint.family, (this.families.get(checkpoint.family) ?? 0) + 1);
  }
}

/** There is more to find in a long lifecycle than in a short one. */
export function weightOf(row: SnapshotRow): number {
  if (isFinal(row)) return 0.1;
  return ((row.entity.lifecycle?.states.length || 1) / 5) * 4 ** Math.min(row.score, 3);
}
