import type { Diagram } from '../../core/diagrams/diagram.ts';
import { isInverse } from '../../core/fields/traits.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Branch, Lifecycle } from '../../core/model/lifecycle.ts';
import { getNamed } from '../../core/model/model.ts';
import { type Book, fill, lines } from './book.ts';
import { type Item, type Link, laidOut } from './layout.ts';

/** No state can have this name. */
const START = '.';

const targetsOf = (branches: Branch[]) => [...new Set(branches.map(({ state }) => state))];

/** The diagram shows only names of states and transitions, which anyone with a grant may know. */
export function stateDiagram(book: Book, entity: Entity, lifecycle: Lifecycle): Diagram {
  const { initial, states, transitions } = lifecycle;
  const words = book.words.lifecycles;
  const anyOf = (names: string[]) =>
    book.quoted(
      names.map((name) => getNamed(states, name).label),
      'disjunction',
    );
  const items = states.map(
    ({ name, label, final, color }, index): Item => ({
      name,
      label,
      shape: final ? 'final' : 'plain',
      color: color ?? (final || index === 0 ? 'gray' : 'blue'),
    }),
  );
  const links = transitions.flatMap(({ label, from: sources, to }) =>
    sources.flatMap((from) => (to ? targetsOf(to) : [from]).map((to) => ({ from, to, label }))),
  );
  const finals = states.filter(({ final }) => final).map(({ label }) => label);
  return {
    name: `states-${entity.name}`,
    title: fill(words.diagram, book.quoted([entity.label])),
    description: lines(
      fill(words.starts, anyOf(targetsOf(initial))),
      transitions.map(({ label, from, to }) =>
        fill(to ? words.edge : words.stay, label, anyOf(from), anyOf(targetsOf(to ?? []))),
      ),
      finals.length > 0 && fill(words.finals, book.quoted(finals)),
    ),
    ...laidOut(
      [{ name: START, label: '', shape: 'start' }, ...items],
      [...targetsOf(initial).map((to) => ({ from: START, to, label: '' })), ...links],
    ),
  };
}

function linksFrom(book: Book, entity: Entity): Link[] {
  return entity.fields
    .filter(({ name, builtIn }) => !builtIn && book.knows(entity.name, name))
    .flatMap((field) => field.fields ?? field)
    .flatMap(({ type, to, label }) =>
      to && !isInverse({ type }) && book.knows(to) ? { from: entity.name, to, label } : [],
    );
}

/** Nothing if there is no entity to show. */
export function entityDiagram(book: Book, listed: Entity[]): Diagram | undefined {
  const links = listed.flatMap((entity) => linksFrom(book, entity));
  const entities = book.entities.filter(
    (entity) => listed.includes(entity) || links.some(({ to }) => to === entity.name),
  );
  if (entities.length === 0) return undefined;
  const words = book.words.entities;
  const named = (name: string) => book.quoted([book.entity(name).label]);
  return {
    name: 'entities',
    title: words.diagram,
    description: [
      `${book.quoted(entities.map(({ label }) => label))}.`,
      ...links.map(({ from, to, label }) =>
        fill(words.link, named(from), named(to), book.quoted([label])),
      ),
    ],
    ...laidOut(
      entities.map(({ name, label }) => ({ name, label, shape: 'plain', color: 'blue' })),
      links,
    ),
  };
}
