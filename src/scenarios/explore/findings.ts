import { findNamed, getNamed } from '../../core/model/model.ts';
import { type Breach, breachesIn } from '../promises.ts';
import type { Move } from '../scenario.ts';
import { enter, personName } from './cast.ts';
import { type Guide, paletteOf } from './chooser.ts';
import { Filler } from './forms.ts';
import { look, offersOn } from './scene.ts';
import { shrink } from './shrink.ts';
import { plightOf, type Suspect } from './suspects.ts';
import { recordName, type Trace } from './trace.ts';

/**
 * Plays those moves of a trace that can be made, asks `judge` before the first and after each,
 * and undoes it all. Gives the moves up to the first that `judge` accepts.
 */
function replay(
  { sandbox }: Guide,
  { people, moves }: Trace,
  judge: (made: Move[]) => Promise<boolean>,
): Promise<Trace | undefined> {
  return sandbox.rehearse(async () => {
    if (await enter(sandbox, people)) return undefined;
    const made: Move[] = [];
    if (await judge(made)) return { people, moves: made };
    for (const move of moves) {
      if ((await sandbox.attempt(move)) !== true) continue;
      made.push(move);
      if (await judge(made)) return { people, moves: made };
    }
    return undefined;
  });
}

/** A way round through a failed call is often longer than the way through its success. */
function successesFor(guide: Guide, move: Move): Move[] {
  if (move.kind !== 'reply' || move.status === 200) return [];
  const { model } = guide.sandbox.app;
  return getNamed(model.calls, move.call).triggers.map(({ entity, success }) => {
    const transitions = getNamed(model.entities, entity).lifecycle?.transitions ?? [];
    const input = findNamed(transitions, success?.transition ?? '')?.input ?? [];
    const body = new Filler(paletteOf(guide), () => []).reply(success, input);
    return { ...move, status: 200, body };
  });
}

/** Gives a short trace whose last move shows the broken promise. */
export async function shrinkBreach(guide: Guide, trace: Trace, breach: Breach): Promise<Trace> {
  const { sandbox, clues } = guide;
  const { entity, promise } = breach;
  const reproduce = (candidate: Trace) =>
    replay(guide, candidate, async (made) => {
      const found = (await breachesIn(sandbox.app, entity)).find((it) => it.promise === promise);
      if (!found) return false;
      if (!sandbox.stage.nameOf(found.id)) await look(sandbox, clues, made);
      const record = sandbox.stage.nameOf(found.id);
      if (record) made.push({ kind: 'broken', entity: entity.name, promise: promise.name, record });
      return record !== undefined;
    });
  const whole = await reproduce(trace);
  if (!whole) throw new Error(`The steps that broke ${promise.name} did not do so again`);
  const alternatives = (move: Move) => successesFor(guide, move);
  return shrink(whole, { reproduce, alternatives, recasts: true });
}

/** Everybody stays, as fewer people would make a record look more stuck than it is. */
export function shrinkSuspect(
  guide: Guide,
  suspect: Suspect,
  isOver: () => boolean,
): Promise<Trace> {
  const { sandbox, clues } = guide;
  const reproduce = (candidate: Trace) =>
    replay(guide, candidate, async (made) => {
      const isLast = made.at(-1) === candidate.moves.at(-1);
      if (!isLast || !sandbox.stage.ids.has(suspect.record)) return false;
      const scene = await look(sandbox, clues, made);
      const piece = scene.pieces.find(({ name }) => name === suspect.record);
      if (!piece) return false;
      return (
        plightOf(scene, piece, await offersOn(sandbox, candidate.people, piece)) === suspect.plight
      );
    });
  return shrink(suspect.trace, { reproduce, isOver, recasts: false });
}

/** Names the people and the records afresh, in order, now that most of them are gone. */
export function freshNames({ people, moves }: Trace): Map<string, string> {
  const names = new Map(people.map(({ name }, index) => [name, personName(index)]));
  for (const move of moves) {
    if ('name' in move && move.name)
      names.set(move.name, recordName(move.entity, new Set(names.values())));
  }
  return names;
}
