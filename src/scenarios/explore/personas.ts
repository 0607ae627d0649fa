import { assignableRoles } from '../../core/access/actor.ts';
import { isWritable } from '../../core/access/editable.ts';
import type { Fault } from '../../core/errors.ts';
import { isList } from '../../core/fields/traits.ts';
import { getNamed, type Model } from '../../core/model/model.ts';
import type { Mismatch } from '../play/mismatch.ts';
import { addPeople } from '../play/people.ts';
import { withDefaults } from '../read/people.ts';
import { literal } from '../read/values.ts';
import type { Entry, Given, Persona } from '../scenario.ts';
import { FormFiller } from './forms.ts';
import type { Random } from './random.ts';
import type { Sandbox } from './sandbox.ts';
import type { ValueSource } from './scalars.ts';
import { namesAmong } from './trace.ts';

const NAMES = 'ann bob cat dan eve fay gus hal ida joe kim lou'.split(' ');

/** Enough for a record's author and two other people to take any part in it. */
const PEOPLE_WITH_ALL_ROLES = 3;
const MOST_TRIES = 25;

export const personName = (index: number) => NAMES[index] ?? `person${index + 1}`;

/**
 * The last persona holds every role and, where that is allowed, refers only to themselves. They are
 * the likeliest to get round a rule, for example by approving their own record.
 */
export const mainPersonaOf = (people: Persona[]) => people.at(-1)?.name;

export function addPersonas(sandbox: Sandbox, people: Persona[]) {
  return addPeople(sandbox.simulation, people.map(withDefaults));
}

/** Each role alone, one mixture, and all of them together. */
function roleSets(model: Model, random: Random): string[][] {
  const names = assignableRoles(model).map(({ name }) => name);
  return [
    ...names.map((name) => [name]),
    random.some(names),
    ...Array.from({ length: PEOPLE_WITH_ALL_ROLES }, () => names),
  ];
}

const hasFault = (faults: Fault[], code: string, name: string) =>
  faults.some((fault) => fault.code === code && fault.field === name);

/** A field whose `when` is false for this person takes no value. */
function withoutInapplicable(people: Persona[], name: string, faults: Fault[]) {
  if (!faults.some(({ code }) => code === 'READ_ONLY')) return undefined;
  const applies = (entry: Entry) => !hasFault(faults, 'READ_ONLY', entry.name);
  return people.map((person) =>
    person.name === name ? { ...person, values: person.values.filter(applies) } : person,
  );
}

/**
 * A required reference between people cannot be filled in later, so it cannot form a cycle. This
 * points it at people for whom it is not required.
 */
async function withoutRequiredCycle(
  sandbox: Sandbox,
  people: Persona[],
  faults: Fault[],
  random: Random,
) {
  const field = getNamed(sandbox.app.model.entities, 'User').fields.find(
    ({ name, to, when }) => to === 'User' && when && hasFault(faults, 'REQUIRED', name),
  );
  if (!field) return undefined;
  const exempt: string[] = [];
  for (const person of people) {
    const values = person.values.filter((entry) => namesAmong([entry]).length === 0);
    const refused = await sandbox.tentatively(() => addPersonas(sandbox, [{ ...person, values }]));
    if (!hasFault(refused?.faults ?? [], 'REQUIRED', field.name)) exempt.push(person.name);
  }
  if (exempt.length === 0) return undefined;
  return people.map((person): Persona => {
    const values = person.values.filter(({ name }) => name !== field.name);
    if (exempt.includes(person.name)) return { ...person, values };
    const target: Given = { kind: 'name', name: random.pick(exempt) ?? '' };
    const value: Given = isList(field) ? { kind: 'list', items: [target] } : target;
    return { ...person, values: [...values, { name: field.name, value }] };
  });
}

/**
 * Adds people whose references point to themselves, to one and the same person, to anybody or to
 * nobody. Gives them, or the last refusal if the specification accepts no such people.
 */
export async function inventPersonas(
  sandbox: Sandbox,
  valueSource: ValueSource,
): Promise<Persona[] | Mismatch> {
  const { model } = sandbox.app;
  const { random } = valueSource;
  const sets = roleSets(model, random);
  const names = sets.map((_, index) => personName(index));
  const hub = random.pick(names.slice(-PEOPLE_WITH_ALL_ROLES));
  const added = getNamed(model.entities, 'User').fields.filter(
    (field) => !field.builtIn && isWritable(field),
  );
  const invent = (name: string, roles: string[], isAlone = false): Persona => {
    const targets = isAlone
      ? [name]
      : [name, hub, hub, random.pick(names)].flatMap((it) => it ?? []);
    const filler = new FormFiller(valueSource, ({ to }) => (to === 'User' ? targets : []));
    const held: Entry = { name: 'roles', value: { kind: 'list', items: roles.map(literal) } };
    const fields = added.map((it) =>
      isAlone && it.to === 'User' ? { ...it, required: true } : it,
    );
    return { name, values: [held, ...filler.form(fields)] };
  };
  let people = sets.map((roles, index) =>
    invent(personName(index), roles, index === sets.length - 1),
  );
  for (let tries = 1; ; tries++) {
    const refused = await sandbox.tentatively(
      () => addPersonas(sandbox, people),
      (fault) => !fault,
    );
    if (!refused) return people;
    if (tries === MOST_TRIES * names.length) return refused.mismatch;
    const { name } = refused.person;
    const mended =
      withoutInapplicable(people, name, refused.faults) ??
      (await withoutRequiredCycle(sandbox, people, refused.faults, random));
    if (mended) {
      people = mended;
      continue;
    }
    // A rule may forbid this mixture of roles, or a field may forbid this reference.
    people = people.map((person, index) => {
      if (person.name !== name) return person;
      const roles = sets[index] ?? [];
      const isRolesFault = namesAmong(person.values).length === 0 || tries > MOST_TRIES;
      return invent(name, isRolesFault ? random.some(roles, 0.7) : roles);
    });
  }
}
