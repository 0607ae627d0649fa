import type { Actor } from '../../core/access/actor.ts';
import { contextOf, entityNamed } from '../../engine/context.ts';
import { type ListRequest, listRecords } from '../../engine/read/list.ts';
import type { Move, Where } from '../scenario.ts';
import type { Mismatch } from './mismatch.ts';
import type { Simulation } from './simulation.ts';

function listerOf(simulation: Simulation, actor: Actor, entity: string, where?: Where) {
  const { app } = simulation;
  const records = (where?.records ?? []).map(({ variable, entity, name }) => [
    variable,
    { entity, id: simulation.idOf(name) },
  ]);
  const filter = { where: where?.source, records: Object.fromEntries(records) };
  return (page: ListRequest) =>
    listRecords(contextOf(app, actor), entityNamed(app, entity), { ...filter, ...page });
}

/** Oldest first. */
async function idsIn(list: ReturnType<typeof listerOf>): Promise<string[]> {
  const ids: string[] = [];
  let after: string | undefined;
  do {
    const { items, next } = await list({ after });
    ids.push(...items.map(({ id }) => id));
    after = next ?? undefined;
  } while (after);
  return ids.sort();
}

export async function countRecords(
  simulation: Simulation,
  actor: Actor,
  entity: string,
  where?: Where,
) {
  const list = listerOf(simulation, actor, entity, where);
  await simulation.coverage?.noteReads(simulation.app, actor, entity, await idsIn(list));
  return (await list({ limit: 1, count: true })).count;
}

export async function findUnnamed(
  simulation: Simulation,
  { entity, where, name }: Extract<Move, { kind: 'find' }>,
): Promise<Mismatch[]> {
  const ids = await idsIn(listerOf(simulation, 'system', entity, where));
  const id = ids.find((candidate) => simulation.nameOf(candidate) === undefined);
  if (id === undefined) {
    const subject = `A record of ${entity} that has no name yet`;
    return [{ code: 'none-found', subject, expected: 'one', actual: 'none' }];
  }
  simulation.ids.set(name, id);
  return [];
}
