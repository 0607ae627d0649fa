import type { Mismatch } from '../play/mismatch.ts';
import type { Breach } from '../promises.ts';
import type { Move } from '../scenario.ts';
import { enter, gatherCast } from './cast.ts';
import { type Guide, paletteOf } from './chooser.ts';
import { shrinkSuspect } from './findings.ts';
import { Frontier, type Way } from './frontier.ts';

import { type Suspect, Suspects } from './suspects.ts';
import { movesLeadingTo, type Trace } from './trace.ts';
import { Walk } from './walk.ts';

const FRESH_WALK = 50;
const FURTHER_WALK = 25;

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
  private readonly frontier = new Frontier();

  constructor(
    private readonly guide: Guide,
    private readonly budget: { steps: number; isTimeUp(): boolean },
  ) {}

  async run(): Promise<void> {
    const { sandbox, random } = this.guide;
    for (; !this.isOver() && !this.refusedCast; this.walks++) {
      const earlier = this.steps;
      const suspect = this.suspectNow();
      const way = suspect || random.chance(0.3) ? undefined : this.frontier.pick(random);
      if (suspect) await this.rescue(suspect);
      else if (way) await this.walkOn(this.lightened(way), way.record);
      else await sandbox.rehearse(() => this.startAfresh());
      // A walk that could not even start must use up the budget too.
      if (this.steps === earlier && !this.refusedCast && !this.isOver()) this.steps++;
    }
  }

  /** Most suspects are cleared at once, so only one that resists gets as much as half of the walks. */
  private suspectNow(): Suspect | undefined {
    const suspect = this.suspects.next();
    return suspect && this.walks % (suspect.effort > 0 ? 2 : 4) === 1 ? suspect : undefined;
  }

  private isOver(): boolean {
    return this.found !== undefined || this.steps >= this.budget.steps || this.budget.isTimeUp();
  }

  private async startAfresh(): Promise<void> {
    const people = await gatherCast(this.guide.sandbox, paletteOf(this.guide));
    if (Array.isArray(people)) await this.walk({ people, moves: [] }, FRESH_WALK);
    else if (this.steps === 0) this.refusedCast = people;
  }

  /** Often without the moves on other records, so that the way is quicker to play. */
  private lightened({ trace, record }: Way): Trace {
    if (!record || this.guide.random.chance(0.3)) return trace;
    return { people: trace.people, moves: movesLeadingTo(trace.moves, [record]) };
  }

  private walkOn({ people, moves }: Trace, record?: string, suspect?: Suspect): Promise<void> {
    const { sandbox } = this.guide;
    return sandbox.rehearse(async () => {
      await enter(sandbox, people);
      const made: Move[] = [];
      for (const move of moves) if ((await sandbox.attempt(move)) === true) made.push(move);
      await this.walk({ people, moves: made }, FURTHER_WALK, record, suspect);
    });
  }

  private async rescue(suspect: Suspect): Promise<void> {
    if (suspect.effort >= SHRINK_AFTER && !suspect.isShrunk) {
      suspect.trace = await shrinkSuspect(this.guide, suspect, () => this.isOver());
      suspect.isShrunk = true;
    }
    const earlier = this.steps;
    await this.walkOn(suspect.trace, suspect.record, suspect);
    suspect.effort += this.steps - earlier;
    if (suspect.effort >= STUCK_AFTER) this.suspects.stuck.push(suspect);
  }

  private async walk(trace: Trace, length: number, record?: string, suspect?: Suspect) {
    const { suspects } = this;
    const walk = new Walk(
      this.guide,
      trace,
      {
        onScene: (it) => this.takeStock(it),
        onOffers: ({ scene }, piece, offers) => suspects.note(trace, scene, piece, offers),
      },
      record,
    );
    suspects.startWalk(suspect);
    await walk.look();
    for (let left = length; left > 0 && !this.isOver(); left--) {
      this.steps++;
      await walk.step(suspect && !suspects.isCleared(suspect) ? record : undefined);
    }
  }

  private async takeStock({ scene, trace }: Walk): Promise<void> {
    const { sandbox } = this.guide;
    const sofar = { people: trace.people, moves: [...trace.moves] };
    this.suspects.update(scene);
    this.frontier.note(scene, sofar);
    for (const { entity, state } of scene.pieces) this.states.add(`${entity.name} ${state}`);
    const breach = (await sandbox.breaches()).find(({ id }) => sandbox.stage.nameOf(id));
    if (breach) this.found = { breach, trace: sofar };
  }
}
