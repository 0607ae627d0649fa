import { Refusal } from '../../core/errors.ts';
import type { Move } from '../scenario.ts';
import { type Choice, Chooser, type Guide } from './chooser.ts';
import {
  idsWithin,
  isFinal,
  look,
  type Offer,
  offersOn,
  type Piece,
  type Scene,
  viewOf,
} from './scene.ts';
import { entriesOf, type Trace, withEntries } from './trace.ts';

/** How often a refused form is filled in again. */
const MOST_MENDS = 4;

/** One history, from an empty database on. Its people and moves so far have been played. */
export class Walk {
  scene: Scene = { pieces: [], timers: [], calls: [] };
  /** The record that was last created or acted on. */
  private latest: string | undefined;

  constructor(
    private readonly guide: Guide,
    readonly trace: Trace,
    /** Is told what is on offer for each record that the walk turns to. */
    private readonly onOffers: (piece: Piece, offers: Offer[]) => void,
  ) {}

  async look(): Promise<void> {
    this.scene = await look(this.guide.sandbox, this.guide.clues, this.trace.moves);
  }

  /** Tries one move, if possible one that bears on `goal`. Says whether it was made. */
  async step(goal?: string): Promise<boolean> {
    const choice = await this.choose(goal);
    const move = choice && (await this.make(choice));
    if (!move) return false;
    this.trace.moves.push(move);
    if (move.kind === 'create') this.latest = move.name;
    await this.look();
    return true;
  }

  private async make({ move, form }: Choice): Promise<Move | undefined> {
    let latest = move;
    for (let mends = 0; mends <= MOST_MENDS; mends++) {
      const outcome = await this.guide.sandbox.attempt(latest);
      if (!(outcome instanceof Refusal)) return outcome ? latest : undefined;
      const entries = form?.filler.mend(form.fields, entriesOf(latest), outcome.errors);
      if (!entries) break;
      latest = withEntries(latest, entries);
    }
    return undefined;
  }

  private async choose(goal?: string): Promise<Choice | undefined> {
    const { guide, scene, trace } = this;
    const chooser = new Chooser(guide, trace.people, scene);
    const records = scene.pieces.filter(({ entity }) => entity.name !== 'User');
    const open = records.filter((piece) => piece.entity.lifecycle && !isFinal(piece)).length;
    const ways: [weight: number, choose: () => Promise<Choice | undefined>][] = [
      [open === 0 ? 8 : 2.5, () => chooser.creation()],
      [records.length === 0 ? 1 : 8, () => this.act(chooser, goal)],
      [scene.timers.length > 0 ? 0.8 : 0.3, async () => chooser.wait()],
      [scene.calls.length > 0 ? 5 : 0, () => chooser.reply()],
    ];
    return guide.random.weighted(ways, ([weight]) => weight)?.[1]();
  }

  private async act(chooser: Chooser, goal?: string): Promise<Choice | undefined> {
    const piece = await this.focus(goal);
    if (!piece) return undefined;
    this.guide.tried.add(piece.situation);
    const offers = await offersOn(this.guide.sandbox, this.trace.people, piece);
    this.onOffers(piece, offers);
    this.latest = offers.length > 0 ? piece.name : undefined;
    return chooser.action(piece, offers);
  }

  private async focus(goal?: string): Promise<Piece | undefined> {
    const { random, tried } = this.guide;
    const { pieces } = this.scene;
    const target = pieces.find(({ name }) => name === (goal ?? this.latest));
    if (target?.entity.lifecycle && !isFinal(target) && random.chance(0.55)) return target;
    if (target && goal && random.chance(0.7)) {
      const near = await this.neighbour(target);
      return near && random.chance(0.3) ? this.neighbour(near) : near;
    }
    const worth = (piece: Piece) => {
      if (piece.entity.lifecycle) return isFinal(piece) ? 0.1 : 1 + 3 * piece.heat;
      return piece.entity.name === 'User' ? 0.5 / this.trace.people.length : 0.4;
    };
    return random.weighted(pieces, (it) => worth(it) * (0.3 + tried.rarity(it.situation)));
  }

  /** What keeps a record from moving on often lies in one that it refers to. */
  private async neighbour(piece: Piece): Promise<Piece | undefined> {
    const ids = idsWithin(await viewOf(this.guide.sandbox, piece));
    return this.guide.random.pick(
      this.scene.pieces.filter((it) => it !== piece && ids.includes(it.id)),
    );
  }
}
