import type { Actor } from '../../core/access/actor.ts';
import type { Value, Values } from '../../core/values/value.ts';
import { contextOf, entityNamed } from '../../engine/context.ts';
import { storeUpload } from '../../engine/files/storage.ts';
import type { Entry, Given } from '../scenario.ts';
import type { Simulation } from './simulation.ts';

interface Sender {
  simulation: Simulation;
  actor: Actor;
  entity: string;
}

/** Uploads each file first, as a browser does. `prefix` leads to the fields: `lines.`, `submit.`. */
export async function valuesToSend(sender: Sender, entries: Entry[], prefix = ''): Promise<Values> {
  const values: [string, Value][] = [];
  for (const { name, value } of entries) {
    values.push([name, await valueToSend(sender, value, prefix + name)]);
  }
  return Object.fromEntries(values);
}

async function valueToSend(sender: Sender, given: Given, field: string): Promise<Value> {
  const { simulation, actor } = sender;
  if (given.kind === 'map') return valuesToSend(sender, given.entries, `${field}.`);
  if (given.kind === 'list') {
    const items: Value[] = [];
    for (const item of given.items) items.push(await valueToSend(sender, item, field));
    return items;
  }
  if (given.kind !== 'file') return simulation.value(given);
  const entity = entityNamed(simulation.app, sender.entity);
  const upload = { entity, field, name: given.name, content: [given.bytes] };
  return (await storeUpload(contextOf(simulation.app, actor), upload)).id;
}
