import { stateOf } from '../../core/access/editable.ts';
import type { Timer } from '../../core/api/deliveries.ts';
import type { RecordView } from '../../core/api/records.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import { deliveriesOf } from '../../engine/calls/administration.ts';
import type { DeliveryRow } from '../../engine/calls/delivery.ts';
import { type Context, contextOf } from '../../engine/context.ts';
import { planned } from '../../engine/query.ts';
import { withId } from '../../engine/read/by-id.ts';
import { findRecord } from '../../engine/read/get.ts';
import { listTimers } from '../../engine/timers/administration.ts';
import type { Move, Persona } from '../scenario.ts';
import { flag, survey } from '../survey.ts';
import type { Clues } from './clues.ts';
import type { Sandbox } from './sandbox.ts';
import { recordName } from './trace.ts';

export interface Piece {
  name: string;
  id: string;
  entity: Entity;
  state: string | null;
  /** The same for two records that the specification's conditions cannot tell apart. */
  situation: string;
  /** The most parts of one promise that are true of it. */
  heat: number;
  /** The fields whose `where` rules it out. */
  unfitFor: Field[];
}

export interface Offer {
  /** Absent for a visitor. */
  as?: string;
  action: string;
}

/** What there is to act on at one moment. */
export interface Scene {
  pieces: Piece[];
  timers: Timer[];
  /** The pending calls whose reply has a handler, oldest first. */
  calls: DeliveryRow[];
}

/** Records that effects have made get their names here, by moves that are added to `moves`. */
export async function look(sandbox: Sandbox, clues: Clues, moves: Move[]): Promise<Scene> {
  const { app, stage } = sandbox;
  const pieces: Piece[] = [];
  for (const entity of app.model.entities) {
    const { atoms, promises, pickers } = clues.atomsOf(entity);
    for (const { id, state, truths } of await survey(app, entity, 'atoms', atoms)) {
      let name = stage.nameOf(id);
      if (name === undefined) {
        name = recordName(entity.name, stage.ids);
        stage.ids.set(name, id);
        moves.push({ kind: 'find', entity: entity.name, name });
      }
      const situation = `${entity.name} ${state} ${truths.map(Number).join('')}`;
      const heat = Math.max(0, ...promises.map((parts) => parts.filter((at) => truths[at]).length));
      const unfitFor = pickers.filter(({ at }) => truths[at] === false).map(({ field }) => field);
      pieces.push({ name, id, entity, state, situation, heat, unfitFor });
    }
  }
  const calls: DeliveryRow[] = [];
  for (const { name, triggers } of app.model.calls) {
    if (!triggers.some(({ success, failure }) => success ?? failure)) continue;
    calls.push(...(await deliveriesOf(app, name)).filter(({ status }) => status === 'pending'));
  }
  const { items: timers } = await listTimers(contextOf(app, 'system'), 'pending', {});
  return { pieces, timers, calls };
}

export function viewOf({ app }: Sandbox, { entity, id }: Piece): Promise<RecordView | undefined> {
  return findRecord(contextOf(app, 'system'), entity, id);
}

/** The ids of the records that a value refers to, in its lines too. */
export function idsWithin(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  const nested = Object.values(value).flatMap(idsWithin);
  return 'id' in value && typeof value.id === 'string' ? [value.id, ...nested] : nested;
}

/** What each person's `_can` says of a record. */
export async function offersOn(
  sandbox: Sandbox,
  people: Persona[],
  piece: Piece,
): Promise<Offer[]> {
  const offers: Offer[] = [];
  for (const as of [...people.map(({ name }) => name), undefined]) {
    const context = contextOf(sandbox.app, await sandbox.actorFor(as));
    for (const action of await actionsOn(context, piece)) offers.push({ as, action });
  }
  return offers;
}

/** The engine's own test for `_can`, without the cost of putting the whole record together. */
async function actionsOn(context: Context, { entity, id }: Piece): Promise<string[]> {
  const transitions = entity.lifecycle?.transitions ?? [];
  const actions = ['update', 'delete', ...transitions.map(({ name }) => name)];
  const { query, sql } = planned(context, `offers ${entity.name}`, (query) => {
    const { row, source } = withId(query, entity);
    const flags = actions.map((action) => flag(query.viewer.can(query.compiler, row, action)));
    return { query, sql: `SELECT ${flags.join(', ')} ${source}` };
  });
  const [cells = []] = await query.run(context, sql, { id });
  return actions.filter((_, index) => Number(cells[index]) === 1);
}

export function isFinal({ entity, state }: Piece): boolean {
  return stateOf(entity, { state })?.final ?? false;
}

export function leadsOut({ entity, state }: Piece, action: string): boolean {
  const transition = findNamed(entity.lifecycle?.transitions ?? [], action);
  return transition?.to?.some((branch) => branch.state !== state) ?? false;
}
