import type { Mismatch } from '../play/mismatch.ts';
import type { Breach } from '../promises.ts';
import { enter, gatherCast } from './cast.ts';
import { type Guide, paletteOf } from './chooser.ts';
import { shrinkSuspect } from './findings.ts';
import { Tally } from './random.ts';
import { isFinal } from './scene.ts';
import { type Suspect, Suspects } from './suspects.ts';
import type { Trace } from './trace.ts';
import { Walk } from './walk.ts';

const FRESH_WALK = 50;
const FURTHER_WALK = 30;
const LONGEST_KEPT = 60;

/** A record counts as stuck after this many steps that were meant to move it on. */
export const STUCK_AFTER = 900;
/** With less around it, it is often easier to move. */
const SHRINK_AFTER = 150;

/**
 * Takes walks of three kinds: from nothing with new people; on from a situation that has seldom
 * been seen; and on from a record that has yet to be seen to leave its state, to move it on.
 */
export class Search {
  steps = 0;
  walks = 0;
  /** `Entity state`. */
  readonly states = new Set<string>();
  readonly suspects = new Suspects();
  /** Why no people could be added, for as long as none ever have. */
  refusedCast: Mismatch | undefined;
  found: { breach: Breach; trace: Trace } | undefined;
  private readonly visits = new Tally();
  /** The shortest known way into each situation. */
  private readonly ways = new Map<string, { trace: Trace; worth: number }>();

  constructor(
    private readonly guide: Guide,
    private readonly budget: { steps: number; isTimeUp(): boolean },
  ) {}

  async run(): Promise<void> {
    const { sandbox, random } = this.guide;
    for (; !this.isOver() && !this.refusedCast; this.walks++) {
      const suspect = this.walks % 2 === 1 ? this.suspects.next() : undefined;
      const way = random.weighted(
        [...this.ways],
        ([key, { worth }]) => worth * this.visits.rarity(key),
      )?.[1].trace;
      if (suspect) await this.rescue(suspect);
      else if (way && random.chance(0.5)) await this.walkOn(way);
      else await sandbox.tentatively(() => this.startAfresh());
    }
  }

  private isOver(): boolean {
    return this.found !== undefined || this.steps >= this.budget.steps || this.budget.isTimeUp();
  }

  private async startAfresh(): Promise<void> {
    const people = await gatherCast(this.guide.sandbox, paletteOf(this.guide));
    if (Array.isArray(people)) await this.walk({ people, moves: [] }, FRESH_WALK);
    else if (this.steps === 0) this.refusedCast = people;
  }

  private walkOn({ people, moves }: Trace, suspect?: Suspect): Promise<void> {
    const { sandbox } = this.guide;
    return sandbox.tentatively(async () => {
      await enter(sandbox, people);
      for (const move of moves) await sandbox.attempt(move);
      await this.walk({ people, moves: [...moves] }, FURTHER_WALK, suspect);
    });
  }

  private async rescue(suspect: Suspect): Promise<void> {
    if (suspect.effort >= SHRINK_AFTER && !suspect.isShrunk) {
      suspect.trace = await shrinkSuspect(this.guide, suspect, () => this.isOver());
      suspect.isShrunk = true;
    }
    const earlier = this.steps;
    await this.walkOn(suspect.trace, suspect);
    suspect.effort += this.steps - earlier;
    if (suspect.effort >= STUCK_AFTER) this.suspects.stuck.push(suspect);
  }

  private async walk(trace: Trace, length: number, suspect?: Suspect): Promise<void> {
    const { suspects } = this;
    const walk: Walk = new Walk(this.guide, trace, (piece, offers) =>
      suspects.note(trace, walk.scene, piece, offers),
    );
    suspects.startWalk(suspect);
    await walk.look();
    await this.takeStock(walk);
    for (let left = length; left > 0 && !this.isOver(); left--) {
      this.steps++;
      if (await walk.step(suspect?.record)) await this.takeStock(walk);
      if (suspect && suspects.isCleared(suspect)) return;
    }
  }

  private async takeStock({ scene, trace }: Walk): Promise<void> {
    const { sandbox } = this.guide;
    this.suspects.update(scene);
    const sofar = { people: trace.people, moves: [...trace.moves] };
    const crowds = new Map<string, number>();
    for (const { entity, state } of scene.pieces.filter((piece) => piece.state !== null)) {
      const key = `${entity.name} ${state}`;
      this.states.add(key);
      crowds.set(key, Math.min(3, (crowds.get(key) ?? 0) + 1));
    }
    // Two records in one state are news too: many promises are about several.
    const situations = new Map([...crowds].map((crowd) => [crowd.join(), 1]));
    for (const piece of scene.pieces)
      situations.set(piece.situation, isFinal(piece) ? 0.2 : 1 + 3 * piece.heat);
    for (const [key, worth] of situations) {
      this.visits.add(key);
      const known = this.ways.get(key)?.trace.moves.length ?? LONGEST_KEPT;
      if (sofar.moves.length < known) this.ways.set(key, { trace: sofar, worth });
    }
    const breach = (await sandbox.breaches()).find(({ id }) => sandbox.stage.nameOf(id));
    if (breach) this.found = { breach, trace: sofar };
  }
}
