import { isWritable } from '../../core/access/editable.ts';
import { getNamed, type Model } from '../../core/model/model.ts';
import type { Mismatch } from '../play/mismatch.ts';
import { addPeople } from '../play/people.ts';
import { withDefaults } from '../read/people.ts';
import { literal } from '../read/values.ts';
import type { Entry, Persona } from '../scenario.ts';
import { Filler } from './forms.ts';
import type { Random } from './random.ts';
import type { Sandbox } from './sandbox.ts';
import type { Palette } from './scalars.ts';
import { namesAmong } from './trace.ts';

const NAMES = 'ann bob cat dan eve fay gus hal ida joe kim lou'.split(' ');

/** Enough for a record's author and two other people to take any part in it. */
const ALL_ROUNDERS = 3;
const MOST_TRIES = 25;

export const personName = (index: number) => NAMES[index] ?? `person${index + 1}`;

/** Holds every role and, where that is allowed, refers only to themselves: the likeliest self-dealer. */
export const protagonistOf = (people: Persona[]) => people.at(-1)?.name;

export function enter(sandbox: Sandbox, people: Persona[]) {
  return addPeople(sandbox.stage, people.map(withDefaults));
}

/** Each role alone, one mixture, and all of them together. */
function roleSets({ roles }: Model, random: Random): string[][] {
  const names = roles.map(({ name }) => name).filter((name) => name !== 'public');
  return [
    ...names.map((name) => [name]),
    random.some(names),
    ...Array.from({ length: ALL_ROUNDERS }, () => names),
  ];
}

/**
 * Adds people whose references point to themselves, to one and the same person, to anybody or to
 * nobody. Gives them, or the last refusal if the specification accepts no such people.
 */
export async function gatherCast(
  sandbox: Sandbox,
  palette: Palette,
): Promise<Persona[] | Mismatch> {
  const { model } = sandbox.app;
  const { random } = palette;
  const sets = roleSets(model, random);
  const names = sets.map((_, index) => personName(index));
  const hub = random.pick(names.slice(-ALL_ROUNDERS));
  const added = getNamed(model.entities, 'User').fields.filter(
    (field) => !field.builtIn && isWritable(field),
  );
  const invent = (name: string, roles: string[], isAlone = false): Persona => {
    const targets = isAlone
      ? [name]
      : [name, hub, hub, random.pick(names)].flatMap((it) => it ?? []);
    const filler = new Filler(palette, ({ to }) => (to === 'User' ? targets : []));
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
      () => enter(sandbox, people),
      (fault) => !fault,
    );
    if (!refused) return people;
    if (tries === MOST_TRIES * names.length) return refused.mismatch;
    const { name } = refused.person;
    // A rule may forbid this mixture of roles, or a field may forbid this reference.
    people = people.map((person, index) => {
      if (person.name !== name) return person;
      const roles = sets[index] ?? [];
      const isRolesFault = namesAmong(person.values).length === 0 || tries > MOST_TRIES;
      return invent(name, isRolesFault ? random.some(roles, 0.7) : roles);
    });
  }
}
