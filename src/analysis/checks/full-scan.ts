import { fieldsReadBy, readsOf } from '../../core/expression/reads.ts';
import {
  hasSearches,
  narrowingBoundsOf,
  type Search,
  searchesIn,
} from '../../core/expression/searches.ts';
import { isList, traitsOf } from '../../core/fields/traits.ts';
import type { Entity } from '../../core/model/entity.ts';
import { expressionsIn } from '../../core/model/expressions.ts';
import { effectsOnWrites } from '../../core/model/lifecycle.ts';
import { findNamed, type Model, type Named } from '../../core/model/model.ts';
import { contentOf } from '../../core/model/screen-kinds.ts';
import { code } from '../words.ts';
import type { Finding } from './context.ts';

// Finds what makes each write or each page read all the records of an entity, since no index can
// help. That is no mistake while the entity is small, so these are notes and not warnings.

type Place = Pick<Named, 'position'>;

function readsEveryRecord(search: Search): boolean {
  const { back, conditions, rest } = search;
  const [next] = rest;
  const takesFirst = next?.kind === 'aggregate' && next.operation === 'first';
  if (back || (takesFirst && conditions.length === 0)) return false;
  return narrowingBoundsOf(search).every(({ field }) => isList(field));
}

/** The parts of a specification that are worked out for a write or a page, and what to call them. */
function* partsOf(model: Model): Iterable<[Place, string]> {
  for (const { name, fields, rules, lifecycle } of model.entities) {
    for (const field of fields) yield [field, `The field ${code(field.name)} of ${name}`];
    // A promise is only tested by scenarios.
    for (const rule of rules.filter(({ check }) => check))
      yield [rule, `The rule ${code(rule.name)} of ${name}`];
    for (const step of lifecycle?.transitions ?? [])
      yield [step, `The transition ${code(step.name)} of ${name}`];
    for (const effect of effectsOnWrites(lifecycle)) yield [effect, 'This effect'];
  }
  for (const role of model.roles)
    for (const { entity, position, member, link, where } of role.grants) {
      // Only what its author wrote, without what a member role or a link role adds.
      const written = { position, where: (member ?? link ?? { where }).where };
      yield [written, `This grant on ${entity}`];
    }
  for (const screen of model.screens) yield [screen, `The screen ${code(screen.route)}`];
}

const NARROW_IT =
  'Go through a `related` field, or compare a stored field directly, as in `other.code == record.code`, and join the rest with `&&`. That field gets an index, unless it is a yes or no or a choice, which have too few values. To compare a calculation, first store it in a computed field.';
const TOTAL_IT =
  'Go through a `related` field, so that only the records of one parent are read. Or keep the result in a stored field, which an effect brings up to date.';

function* searches(model: Model): Iterable<Finding> {
  for (const [part, subject] of partsOf(model)) {
    const all = expressionsIn(part).flatMap(({ root }) => searchesIn(model.entities, root));
    for (const { entity, conditions } of part.position ? all.filter(readsEveryRecord) : [])
      yield {
        at: part.position,
        message: `${subject} may read every ${entity.name} each time that it is worked out.`,
        help: conditions.length > 0 ? NARROW_IT : TOTAL_IT,
      };
  }
}

function* timers({ entities }: Model): Iterable<Finding> {
  for (const entity of entities) {
    for (const { name, position, at, after } of entity.lifecycle?.transitions ?? []) {
      const read = readsOf([at, after], entities).find(({ path }) => path === null);
      if (!read) continue;
      yield {
        at: position,
        message: `A write to ${read.key.split('.')[0]} may work out the timer ${code(name)} of every ${entity.name} again.`,
        help: 'Reach that record by a reference from `record`, so that only the records which refer to it are looked at.',
      };
    }
  }
}

const isReadWhole = ({ roles }: Model, entity: Entity) =>
  roles
    .flatMap(({ grants }) => grants)
    .some((grant) => grant.entity === entity.name && grant.can.includes('read') && !grant.where);

function* screens(model: Model): Iterable<Finding> {
  for (const screen of model.screens) {
    const { sources, sortedBy = '', tiles } = contentOf(screen);
    const entity = findNamed(model.entities, sources[0]?.entity ?? '');
    // A dashboard's totals read all their records by their nature.
    if (!entity || tiles) continue;
    const [at, subject] = [screen.position, `Each page of ${code(screen.route)}`];
    const where = sources[0]?.where;
    const field = findNamed(entity.fields, sortedBy);
    const hasNoIndex = field && field.name !== 'number' && traitsOf(field).sorting !== 'column';
    if (field && (field.virtual || (hasNoIndex && !where && isReadWhole(model, entity))))
      yield {
        at,
        message: `${subject} reads all of its records, to sort them by ${code(field.name)}.`,
        help: 'Sort first by a stored number, date or time, which gets an index. Or narrow the screen with `where`.',
      };
    const tested = where ? fieldsReadBy(model.entities, where.root) : [];
    const rollUp = tested.find(
      ({ field }) => field.compute && hasSearches(model.entities)(field.compute.root),
    );
    if (rollUp)
      yield {
        at,
        message: `${subject} works out ${code(rollUp.field.name)} for each record that its \`where\` tests.`,
        help: 'Test a stored field or a state instead, which an automatic transition or an effect keeps up to date.',
      };
  }
}

export const fullScans = (model: Model): Finding[] => [
  ...searches(model),
  ...timers(model),
  ...screens(model),
];
