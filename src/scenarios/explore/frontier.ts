import type { Random } from './random.ts';
import { isFinal, type Piece, type Scene } from './scene.ts';
import type { Trace } from './trace.ts';

/** The shortest known way into a situation. */
export interface Way {
  trace: Trace;
  /** The record that is in it, unless it is about several. */
  record?: string;
  /** Situations that are much alike, and so share one chance of being picked. */
  family: string;
  worth: number;
  picks: number;
}

const LONGEST_WAY = 60;
const LARGEST_CROWD = 3;

/** The situations seen so far, as places to go on from. */
export class Frontier {
  private readonly ways = new Map<string, Way>();
  private readonly families = new Map<string, number>();

  note({ pieces }: Scene, trace: Trace): void {
    const crowds = new Map<string, number>();
    for (const piece of pieces) {
      const place = `${piece.entity.name} ${piece.state}`;
      const family = `${place} ${piece.heat}`;
      this.add(piece.situation, { trace, record: piece.name, family, worth: worthOf(piece) });
      if (piece.state !== null) crowds.set(place, (crowds.get(place) ?? 0) + 1);
    }
    // Many promises are about several records.
    for (const [place, size] of crowds) {
      if (size < 2) continue;
      this.add(`${Math.min(size, LARGEST_CROWD)} ${place}`, { trace, family: 'crowds', worth: 3 });
    }
  }

  /** Prefers what is close to breaking a promise, and what has seldom been picked. */
  pick(random: Random): Way | undefined {
    const way = random.weighted(
      [...this.ways.values()],
      ({ worth, picks, family }) => worth / (1 + picks) ** 2 / (this.families.get(family) ?? 1),
    );
    if (way) way.picks++;
    return way;
  }

  private add(key: string, way: Omit<Way, 'picks'>): void {
    const known = this.ways.get(key);
    if (way.trace.moves.length >= (known?.trace.moves.length ?? LONGEST_WAY)) return;
    this.ways.set(key, { ...way, picks: known?.picks ?? 0 });
    if (!known) this.families.set(way.family, (this.families.get(way.family) ?? 0) + 1);
  }
}

/** There is more to find in a long lifecycle than in a short one. */
export function worthOf(piece: Piece): number {
  if (isFinal(piece)) return 0.1;
  return ((piece.entity.lifecycle?.states.length ?? 1) / 5) * 4 ** Math.min(piece.heat, 3);
}
