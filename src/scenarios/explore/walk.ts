import { Refusal } from '../../core/errors.ts';
import type { Move } from '../scenario.ts';
import { type Choice, Chooser, type Guide } from './chooser.ts';
import { worthOf } from './frontier.ts';
import { causesOf, repairsAmong } from './repair.ts';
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
import { entriesOf, recordOf, type Trace, withEntries } from './trace.ts';

/** How often a refused form is filled in again. */
const MOST_MENDS = 4;
/** How many changes are tried to get a transition past the rules that refuse it. */
const MOST_REPAIRS = 6;

interface Watcher {
  onScene(walk: Walk): Promise<void>;
  /** Is told what is on offer for each record that the walk turns to. */
  onOffers(walk: Walk, piece: Piece, offers: Offer[]): void;
}

/** One history, from an empty database on. Its people and moves so far have been played. */
export class Walk {
  scene: Scene = { pieces: [], timers: [], calls: [] };
  private obstacle?: { choice: Choice; causes: Set<string>; repairs: number; isRepaired: boolean };

  constructor(
    private readonly guide: Guide,
    readonly trace: Trace,
    private readonly watcher: Watcher,
    /** The record that was last created or acted on. */
    private latest?: string,
  ) {}

  async look(): Promise<void> {
    this.scene = await look(this.guide.sandbox, this.guide.clues, this.trace.moves);
    await this.watcher.onScene(this);
  }

  /**
   * Tries one move, if possible one that bears on `goal`. Without a goal, a move that ends a record is
   * mostly taken back once it has been judged, or few records would ever get far.
   */
  async step(goal?: string): Promise<void> {
    const { sandbox, random } = this.guide;
    const { scene, trace } = this;
    const { length } = trace.moves;
    const choice = (await this.overcome()) ?? (await this.choose(goal));
    if (!choice) return;
    const staysOpen = (piece: Piece) =>
      isFinal(piece) || this.scene.pieces.some((it) => it.id === piece.id && !isFinal(it));
    const isKept = await sandbox.tentatively(async () => {
      const move = await this.make(choice);
      if (!move) return false;
      trace.moves.push(move);
      if (move.kind === 'create' && random.chance(this.latest ? 0.5 : 1)) this.latest = move.name;
      await this.look();
      return goal !== undefined || scene.pieces.every(staysOpen) || random.chance(0.15);
    }, Boolean);
    if (isKept) return;
    this.scene = scene;
    trace.moves.length = length;
  }

  private async make(choice: Choice): Promise<Move | undefined> {
    const { move, form } = choice;
    const earlier = this.obstacle?.choice === choice ? this.obstacle : undefined;
    if (earlier) this.obstacle = undefined;
    let latest = move;
    for (let mends = 0; mends <= MOST_MENDS; mends++) {
      const outcome = await this.guide.sandbox.attempt(latest);
      if (!(outcome instanceof Refusal)) return outcome ? latest : undefined;
      const entries = form?.filler.mend(form.fields, entriesOf(latest), outcome.errors);
      if (entries) latest = withEntries(latest, entries);
      else {
        const causes = causesOf(this.guide.sandbox.app.model, outcome);
        this.obstacle ??=
          move.kind === 'do'
            ? { choice, causes, repairs: earlier?.repairs ?? 0, isRepaired: false }
            : undefined;
        break;
      }
    }
    return undefined;
  }

  /** After a transition is refused, changes something that the rule reads, and tries it again. */
  private async overcome(): Promise<Choice | undefined> {
    const { obstacle, guide, scene, trace } = this;
    if (!obstacle) return undefined;
    const { choice, causes } = obstacle;
    if (obstacle.isRepaired) return choice;
    const refused = scene.pieces.find(({ name }) => name === recordOf(choice.move));
    const options: { piece: Piece; offers: Offer[] }[] = [];
    if (refused && obstacle.repairs++ < MOST_REPAIRS) {
      for (const piece of [refused, ...(await this.neighbours(refused))]) {
        if (!piece.entity.fields.some(({ name }) => causes.has(`${piece.entity.name}.${name}`)))
          continue;
        const all = await offersOn(guide.sandbox, trace.people, piece);
        const offers = repairsAmong(all, piece, causes, piece === refused);
        if (offers.length > 0) options.push({ piece, offers });
      }
    }
    const option = guide.random.pick(options);
    const chooser = new Chooser(guide, trace.people, scene);
    const repair =
      refused &&
      option &&
      (await chooser.action(option.piece, option.offers, { causes, piece: refused }));
    this.obstacle = repair && { ...obstacle, isRepaired: true };
    return repair;
  }

  private async choose(goal?: string): Promise<Choice | undefined> {
    const { guide, scene, trace } = this;
    const chooser = new Chooser(guide, trace.people, scene);
    const records = scene.pieces.filter(({ entity }) => entity.name !== 'User');
    const open = records.filter((piece) => piece.entity.lifecycle && !isFinal(piece)).length;
    const ways: [weight: number, choose: () => Promise<Choice | undefined>][] = [
      [open === 0 ? 8 : 1.3 + 3 / records.length, () => chooser.creation()],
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
    this.watcher.onOffers(this, piece, offers);
    return chooser.action(piece, offers);
  }

  private async focus(goal?: string): Promise<Piece | undefined> {
    const { random, tried } = this.guide;
    const { pieces } = this.scene;
    const target = pieces.find(({ name }) => name === (goal ?? this.latest));
    const near = target ? await this.neighbours(target) : [];
    if (goal && target && random.chance(0.8)) {
      const next = random.chance(0.55) ? undefined : random.pick(near);
      if (next && random.chance(0.3)) return random.pick(await this.neighbours(next));
      return next ?? target;
    }
    const next = random.weighted(pieces, (piece) => {
      const closeness = piece === target ? 5 : near.includes(piece) ? 2.5 : 1;
      const isPerson = piece.entity.name === 'User';
      const freshness = Math.sqrt(tried.rarity(piece.situation));
      return worthOf(piece) * closeness * freshness * (isPerson ? 0.3 : 1);
    });
    if (!target || isFinal(target) || random.chance(0.3)) this.latest = next?.name;
    return next;
  }

  /** What keeps a record from moving on often lies in one that it refers to. */
  private async neighbours(piece: Piece): Promise<Piece[]> {
    const ids = idsWithin(await viewOf(this.guide.sandbox, piece));
    return this.scene.pieces.filter((it) => it !== piece && ids.includes(it.id));
  }
}
