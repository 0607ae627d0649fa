import { organisationColumn } from '../../core/access/organisations.ts';
import { needsOwner } from '../../core/access/ownership.ts';
import { childrenOf, type Node } from '../../core/expression/tree.ts';
import { isSingleChoice, isSingleReference, traitsOf } from '../../core/fields/traits.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { hasStates } from '../../core/model/lifecycle.ts';
import { findNamed, type Model } from '../../core/model/model.ts';
import { contentOf, screensOf } from '../../core/model/screen-kinds.ts';
import { columnsRead, leadsUnique, on, startsEmpty, unlessEmpty } from './index-parts.ts';
import { hasColumn } from './names.ts';

// The indexes that keep a page quick: for each owner, sort and filter that grants and screens name.

const screensAbout = (model: Model, entity: Entity) =>
  screensOf(model.screens, entity.name).map(contentOf);

/** The conditions of grants and of an entity's screens, which decide what its lists hold. */
const listConditions = (model: Model, entity: Entity): Node[] =>
  [
    ...model.roles.flatMap((role) => role.grants.map((grant) => grant.where)),
    ...screensAbout(model, entity).flatMap(({ sources }) => sources.map(({ where }) => where)),
  ].flatMap((where) => where?.root ?? []);

/** Whether a list is narrowed by the field, other than to the records that have a value in it. */
export function isListedBy(model: Model, entity: Entity, field: Field): boolean {
  const isIt = (node: Node) => node.kind === 'member' && node.name === field.name;
  const reads = (node: Node): boolean =>
    !(node.kind === 'not' && node.operand.kind === 'isNull' && isIt(node.operand.operand)) &&
    (isIt(node) || childrenOf(node).some(reads));
  return (
    listConditions(model, entity).some(reads) ||
    screensAbout(model, entity).some(({ filteredBy }) => filteredBy?.includes(field.name))
  );
}

/** Whether anybody's list can reach beyond the records of certain owners. Everyone can list people. */
function isListedWhole({ roles }: Model, entity: Entity): boolean {
  const reads = roles
    .flatMap((role) => role.grants)
    .filter((grant) => grant.entity === entity.name && grant.can.includes('read'));
  return (
    entity.name === 'User' ||
    reads.length === 0 ||
    !reads.every((grant) => needsOwner(grant.where?.root, entity))
  );
}

export function forLists(model: Model, entity: Entity): string[] {
  const screens = screensAbout(model, entity);
  const named = screens.flatMap(({ sortedBy }) => sortedBy ?? []);
  const sorts = ['createdAt', 'updatedAt', ...named].filter((name) => {
    const field = findNamed(entity.fields, name);
    return field && hasColumn(field) && traitsOf(field).sorting === 'column';
  });
  const owners = columnsRead(entity, listConditions(model, entity)).filter(
    (field) => isSingleReference(field) && !leadsUnique(entity, field),
  );
  const organisation = organisationColumn(entity);
  const prefixes = [
    ...(organisation ? [[organisation]] : []),
    ...(isListedWhole(model, entity) ? [[]] : []),
    ...owners.map(({ name }) => [name]),
  ];
  const filtered = screens.flatMap(({ filteredBy }) => filteredBy ?? []);
  const splits = entity.fields
    .filter(
      (field) =>
        isSingleChoice(field) && hasColumn(field) && ['state', ...filtered].includes(field.name),
    )
    .map((field) => field.name);
  const skipsEmpty = (name: string) =>
    startsEmpty(findNamed(entity.fields, name)) &&
    screens.every((screen) => screen.sortedBy !== name || screen.skipsEmpty);
  const path = [entity.name];
  return [
    on(path, ['createdAt', 'id']),
    // The time in a state is mostly asked of one state. See `engine/read/ranges.ts`.
    ...prefixes.flatMap((prefix) =>
      sorts.map((sort) =>
        unlessEmpty(
          on(path, [...prefix, ...(sort === 'stateSince' ? ['state'] : []), sort, 'id']),
          skipsEmpty(sort) ? [sort] : [],
        ),
      ),
    ),
    ...prefixes.flatMap((prefix) =>
      splits.map((split) => on(path, [...prefix, split, 'createdAt', 'id'])),
    ),
    // For the home page's "my open records".
    ...(hasStates(entity) ? [on(path, ['createdBy', 'state', 'createdAt', 'id'])] : []),
    ...(entity.number ? [on(path, ['_serial', 'id'])] : []),
    ...(entity.number && organisation ? [on(path, [organisation, '_serial', 'id'])] : []),
  ];
}
