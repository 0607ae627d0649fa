import { type Fault, Refusal } from '../../core/errors.ts';
import { findNamed, getNamed } from '../../core/model/model.ts';
import { clientFor } from '../../engine/client.ts';
import type { Entry, Given, Persona } from '../scenario.ts';
import { type Mismatch, refusalMismatch } from './mismatch.ts';
import type { Stage } from './stage.ts';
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
  stage: Stage,
  people: Person[],
): Promise<{ person: Person; mismatch: Mismatch; faults: Fault[] } | undefined> {
  const system = clientFor(stage.app, () => 'system');
  const { fields } = getNamed(stage.app.model.entities, 'User');
  const isReady = ({ value }: Entry) => namesIn(value).every((name) => stage.ids.has(name));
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
      const values = await valuesToSend({ stage, actor: 'system', entity: 'User' }, ready);
      if (stage.ids.has(name)) await system.update('User', stage.idOf(name), values);
      else {
        stage.ids.set(name, (await system.create('User', values)).id);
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
