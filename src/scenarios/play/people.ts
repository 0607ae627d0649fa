import { type Fault, Refusal } from '../../core/errors.ts';
import { findNamed, getNamed } from '../../core/model/model.ts';
import { clientFor } from '../../engine/client.ts';
import type { Entry, Given, Persona } from '../scenario.ts';
import { type Mismatch, refusalMismatch } from './mismatch.ts';
import type { Simulation } from './simulation.ts';
import { valuesToSend } from './uploads.ts';

export function namesIn(given: Given): string[] {
  if (given.kind === 'list') return given.items.flatMap(namesIn);
  if (given.kind === 'map') return given.entries.flatMap(({ value }) => namesIn(value));
  return given.kind === 'name' ? [given.name] : [];
}

/**
 * Creates each person after those they refer to. Where people refer to one another in a circle,
 * one starts without the reference and is given it at the end.
 */
export async function addPeople<Person extends Persona>(
  simulation: Simulation,
  people: Person[],
): Promise<{ person: Person; mismatch: Mismatch; faults: Fault[] } | undefined> {
  const system = clientFor(simulation.app, () => 'system');
  const { fields } = getNamed(simulation.app.model.entities, 'User');
  const isReady = ({ value }: Entry) => namesIn(value).every((name) => simulation.ids.has(name));
  const canWait = (entry: Entry) => isReady(entry) || !findNamed(fields, entry.name)?.required;
  const waiting = [...people];
  const unfinished: Person[] = [];
  const next = () =>
    waiting.find(({ values }) => values.every(isReady)) ??
    waiting.find(({ values }) => values.every(canWait)) ??
    waiting[0] ??
    unfinished.shift();

  for (let person = next(); person; person = next()) {
    const { name } = person;
    const ready = person.values.filter(isReady);
    const postponed = person.values.filter((entry) => !isReady(entry));
    if (postponed.length > 0) unfinished.push({ ...person, values: postponed });
    try {
      const values = await valuesToSend({ simulation, actor: 'system', entity: 'User' }, ready);
      if (simulation.ids.has(name)) await system.update('User', simulation.idOf(name), values);
      else {
        simulation.ids.set(name, (await system.create('User', values)).id);
        waiting.splice(waiting.indexOf(person), 1);
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return {
        person,
        mismatch: refusalMismatch(`Adding ${name}`, undefined, error),
        faults: error.errors,
      };
    }
  }
  return undefined;
}
