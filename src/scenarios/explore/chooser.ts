import { isEditable, isWritable, stateOf } from '../../core/access/editable.ts';
import { permissionsOf } from '../../core/access/permissions.ts';
import type { RecordView } from '../../core/api/records.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed, getNamed } from '../../core/model/model.ts';
import { DAY } from '../../core/values/duration.ts';
import { contextOf, entityNamed } from '../../engine/context.ts';
import type { Move, Persona } from '../scenario.ts';
import { protagonistOf } from './cast.ts';
import type { Clues } from './clues.ts';
import { Filler } from './forms.ts';
import type { Random, Tally } from './random.ts';
import type { Sandbox } from './sandbox.ts';
import type { Palette } from './scalars.ts';
import { idsWithin, isFinal, type Offer, type Piece, type Scene, viewOf } from './scene.ts';
import { NO_CHECKS, recordName } from './trace.ts';

/** What lasts from one walk to the next. */
export interface Guide {
  sandbox: Sandbox;
  random: Random;
  clues: Clues;
  /** The choices made so far. */
  tried: Tally;
}

/** A move, and for one with a form, what it takes to fill that in again. */
export interface Choice {
  move: Move;
  form?: { filler: Filler; fields: Field[] };
}

const PLAIN_WAITS = [DAY / 24, DAY];
const LONG_WAITS = [DAY, 7 * DAY, 32 * DAY, 366 * DAY];

export function paletteOf({ sandbox, random, clues }: Guide, seen: Palette['seen'] = []): Palette {
  return { context: contextOf(sandbox.app, 'system'), random, clues, seen };
}

/** Picks the next move in one scene, preferring what has seldom been tried. */
export class Chooser {
  constructor(
    private readonly guide: Guide,
    private readonly people: Persona[],
    private readonly scene: Scene,
  ) {}

  async creation(): Promise<Choice | undefined> {
    const { sandbox, random } = this.guide;
    const { model } = sandbox.app;
    const openings: { entity: Entity; as?: string; covered?: string[] }[] = [];
    for (const as of [...this.people.map(({ name }) => name), undefined]) {
      const permissions = permissionsOf(model, await sandbox.actorFor(as));
      for (const entity of model.entities.filter(({ name }) => name !== 'User')) {
        for (const { fields } of permissions.grantsFor(entity.name, 'create')) {
          openings.push({ entity, as, covered: fields });
        }
      }
    }
    const entity = random.weighted([...new Set(openings.map((it) => it.entity))], (candidate) => {
      const lacks = (field: Field) =>
        field.required && field.to && !field.default && this.namesFor(field).length === 0;
      const live = this.scene.pieces.filter((it) => it.entity === candidate && !isFinal(it));
      const worth = (candidate.lifecycle?.states.length ?? 1) / (1 + live.length) ** 2;
      return candidate.fields.some(lacks) ? 0 : worth;
    });
    const protagonist = protagonistOf(this.people);
    const opening = random.weighted(
      openings.filter((it) => it.entity === entity),
      // There is one visitor to many people, and a visitor's record often takes a path of its own.
      ({ as }) => (as === protagonist || as === undefined ? this.people.length : 1),
    );
    if (!entity || !opening) return undefined;
    const { as, covered } = opening;
    const fields = entity.fields.filter(({ name }) => covered?.includes(name) ?? true);
    const filler = await this.filler(as);
    const name = recordName(entity.name, sandbox.stage.ids);
    const values = filler.form(fields);
    return {
      move: { kind: 'create', as, entity: entity.name, values, name, checks: NO_CHECKS },
      form: { filler, fields },
    };
  }

  /** With `aim`, an update keeps to its causes, and draws on the values of its record. */
  async action(
    piece: Piece,
    offers: Offer[],
    aim?: { causes: Set<string>; piece: Piece },
  ): Promise<Choice | undefined> {
    const { sandbox, random, tried } = this.guide;
    const view = await viewOf(sandbox, piece);
    const keyed = offers.map((offer) => ({
      ...offer,
      key: `${piece.situation} ${offer.action} ${this.ties(piece, view, offer.as)}`,
    }));
    const offer = random.weighted(keyed, ({ action, key }) => {
      const worth = action === 'delete' ? 0.1 : action === 'update' ? 0.35 : 1;
      return (worth * Math.sqrt(tried.rarity(key))) / keyed.filter((it) => it.key === key).length;
    });
    if (!offer) return undefined;
    tried.add(offer.key);
    const { as, action } = offer;
    const on = { as, entity: piece.entity.name, record: piece.name, checks: NO_CHECKS };
    if (action === 'delete') return { move: { kind: 'delete', ...on } };
    const filler = await this.filler(as, piece, aim?.piece);
    if (action === 'update') {
      const fields = await this.editable(piece, as);
      const values = filler.change(
        fields.filter(({ name }) => aim?.causes.has(`${piece.entity.name}.${name}`) ?? true),
      );
      if (values.length === 0) return undefined;
      return { move: { kind: 'update', ...on, values }, form: { filler, fields } };
    }
    const { input: fields } = getNamed(piece.entity.lifecycle?.transitions ?? [], action);
    const move: Move = { kind: 'do', ...on, transition: action, input: filler.form(fields) };
    return { move, form: { filler, fields } };
  }

  /** Until a timer is due, or for a time that the conditions mention. */
  wait(): Choice {
    const { sandbox, random, clues, tried } = this.guide;
    const now = sandbox.app.clock();
    const keyOf = (timer: Scene['timers'][number]) => `${timer.entity}.${timer.transition}`;
    const isFar = (dueAt: string | null) => Date.parse(dueAt ?? '') - now > 60 * DAY;
    const timer = random.weighted(
      this.scene.timers,
      (it) => tried.rarity(keyOf(it)) * (isFar(it.dueAt) ? 0.3 : 1),
    );
    if (timer?.dueAt && random.chance(0.75)) {
      tried.add(keyOf(timer));
      return { move: { kind: 'wait', milliseconds: Math.max(0, Date.parse(timer.dueAt) - now) } };
    }
    const mentioned = clues.literals.flatMap(({ type: { kind }, value }) => {
      if (kind === 'duration') return [Number(value), Number(value) + 1000];
      return kind.startsWith('date') ? Date.parse(String(value)) + DAY - now : [];
    });
    const longer = clues.readsClock ? [...LONG_WAITS, ...new Set(mentioned)] : [];
    const spans = [...PLAIN_WAITS, ...longer].filter((span) => span > 0);
    return { move: { kind: 'wait', milliseconds: random.pick(spans) ?? DAY } };
  }

  async reply(): Promise<Choice | undefined> {
    const { sandbox, random } = this.guide;
    const call = random.pick(this.scene.calls)?.call;
    const oldest = this.scene.calls.find((delivery) => delivery.call === call);
    if (!call || !oldest?.entity) return undefined;
    const { triggers } = getNamed(sandbox.app.model.calls, call);
    const trigger = triggers.find((it) => it.entity === oldest.entity && it.event === oldest.event);
    const status = random.chance(0.75) ? 200 : 400;
    const handler = status === 200 ? trigger?.success : trigger?.failure;
    const transitions = entityNamed(sandbox.app, oldest.entity).lifecycle?.transitions ?? [];
    const input = findNamed(transitions, handler?.transition ?? '')?.input ?? [];
    return {
      move: { kind: 'reply', call, status, body: (await this.filler()).reply(handler, input) },
    };
  }

  /** The fields through which a record refers to a person: its owner is not just anybody. */
  private ties({ entity }: Piece, view: RecordView | undefined, person?: string): string {
    const id = this.guide.sandbox.stage.ids.get(person ?? '') ?? '';
    const isTie = ({ name }: Field) => name !== 'updatedBy' && idsWithin(view?.[name]).includes(id);
    return entity.fields
      .filter(isTie)
      .map(({ name }) => name)
      .join();
  }

  /** Not a person's roles, address or `active`: taking those away strands any record. */
  private async editable({ entity, state }: Piece, as?: string): Promise<Field[]> {
    const { sandbox } = this.guide;
    const permissions = permissionsOf(sandbox.app.model, await sandbox.actorFor(as));
    return entity.fields.filter(
      (field) =>
        !field.builtIn &&
        isWritable(field) &&
        isEditable(stateOf(entity, { state }), field.name) &&
        permissions.covering(entity.name, 'update', field.name).length > 0,
    );
  }

  private namesFor(field: Field): string[] {
    return this.scene.pieces
      .filter(({ entity, unfitFor }) => entity.name === field.to && !unfitFor.includes(field))
      .map(({ name }) => name);
  }

  private async filler(as?: string, subject?: Piece, model?: Piece): Promise<Filler> {
    const { sandbox, random } = this.guide;
    const other =
      model ?? random.pick(this.scene.pieces.filter(({ entity }) => entity.name !== 'User'));
    const seen: Palette['seen'] = [];
    for (const piece of [subject, other].flatMap((it) => it ?? [])) {
      const view = await viewOf(sandbox, piece);
      for (const { name, type, builtIn } of piece.entity.fields) {
        const value = view?.[name] ?? null;
        if (!builtIn && value !== null) seen.push({ type, value });
      }
    }
    return new Filler(paletteOf(this.guide, seen), (field) => {
      const names = this.namesFor(field);
      const favoured = names.filter((name) => name === as || name === subject?.name);
      return [...names, ...favoured, ...favoured];
    });
  }
}
