import { isVisitor, someoneWith } from '../core/access/actor.ts';
import { linkRolesOf } from '../core/access/links.ts';
import { asStated, Permissions, permissionsOf } from '../core/access/permissions.ts';
import { literal } from '../core/expression/literals.ts';
import { fieldsReadBy } from '../core/expression/reads.ts';
import type { Node } from '../core/expression/tree.ts';
import { BOOLEAN, itemType } from '../core/expression/types.ts';
import { memoize } from '../core/memo.ts';
import type { Entity } from '../core/model/entity.ts';
import { findNamed, type Grant, type Model } from '../core/model/model.ts';
import { ACTIONS } from '../core/model/names.ts';
import {
  ALWAYS,
  allOf,
  anyOf,
  conditionOf,
  includes,
  inStates,
  isNull,
  listOfValues,
  negation,
  USER,
  variable,
} from './logic/nodes.ts';
import { givenRoles, isRoles, type Schema } from './logic/schema.ts';

/** A visitor, a person who holds exactly these roles, or the holder of a link for this one role. */
export type Audience = 'visitor' | string[];

/** These make a record, and so need no `read`. */
export const CREATING = ['create', 'import', 'adopt'];

export const SIGNED_IN = negation(isNull(USER));

/** Every role that a person can hold or lack, whether it is assigned or held as a member. */
export const roleNames = (model: Model) =>
  model.roles.filter(({ name, byLink }) => name !== 'public' && !byLink).map(({ name }) => name);

/** The holders of each kind of link. */
export const linkAudiences = (model: Model): Audience[] =>
  linkRolesOf(model).map(({ name }) => [name]);

/** The people with this role and no other. For `public`, visitors and people without a role. */
export function audiencesOf(role: string): Audience[] {
  return role === 'public' ? ['visitor', []] : [[role]];
}

export function permissionsFor(model: Model, audience: Audience): Permissions {
  return permissionsOf(model, audience === 'visitor' ? audience : someoneWith(model, audience));
}

/**
 * The most that a person with any roles may do. That is not what one with all roles may do, since
 * each role's denials bind only its own holders.
 */
export const permissionsOfAnyone = memoize((model: Model) => {
  if (!model.roles.some(({ denies, byLink }) => denies ?? byLink))
    return permissionsFor(model, roleNames(model));
  const each = [[], ...roleNames(model).map((role) => [role]), ...linkAudiences(model)].map(
    (audience) => permissionsFor(model, audience),
  );
  const grants = model.entities.flatMap((entity) =>
    actionsOf(entity).flatMap((action) =>
      [...new Set(each.flatMap((own) => own.grantsFor(entity.name, action)))].map((grant) => ({
        ...grant,
        can: [action],
        stated: asStated(grant),
      })),
    ),
  );
  return new Permissions(model, grants);
});

export const actionsOf = ({ lifecycle }: Entity) => [
  ...ACTIONS,
  ...(lifecycle?.transitions.map(({ name }) => name) ?? []),
];

export const anyHolds = (grants: Grant[]) => anyOf(grants.map(({ where }) => conditionOf(where)));

export function readsRoles(schema: Schema, condition: Node): boolean {
  return fieldsReadBy(schema.entities, condition).some(({ field }) => isRoles(field));
}

export function hasExactly(model: Pick<Model, 'entities'>, roles: string[]): Node {
  return allOf([SIGNED_IN, isGivenExactly(model, USER, roles)]);
}

export function isGivenExactly(model: Pick<Model, 'entities'>, person: Node, held: string[]): Node {
  const list = givenRoles(model, person);
  const type = itemType(list.type);
  // Member roles are never given.
  const roles = held.filter(
    (role) => type.kind === 'text' && type.options?.some(({ value }) => value === role),
  );
  const body = includes(listOfValues(type, roles), variable('given', type));
  return allOf([
    ...roles.map((role) => includes(list, literal(type, role))),
    { kind: 'iterate', type: BOOLEAN, operation: 'all', list, variable: 'given', body },
  ]);
}

/** What is known of `user` in this audience, as far as it bears on `condition`. */
export function isAmong(model: Model, schema: Schema, audience: Audience, condition: Node): Node {
  if (audience === 'visitor' || isVisitor(someoneWith(model, audience))) return isNull(USER);
  return readsRoles(schema, condition) ? hasExactly(schema, audience) : SIGNED_IN;
}

/** When the lifecycle allows an action, whoever asks. With `field`, an update of that field. */
export function isAvailable(entity: Entity, action: string, field?: string): Node {
  const { lifecycle } = entity;
  if (!lifecycle) return ALWAYS;
  const transition = findNamed(lifecycle.transitions, action);
  if (transition) return allOf([inStates(entity, transition.from), conditionOf(transition.when)]);
  if (action === 'create' || action === 'import')
    return inStates(
      entity,
      lifecycle.initial.map(({ state }) => state),
    );
  if (action !== 'update' && action !== 'delete') return ALWAYS;
  const open = lifecycle.states.filter(({ editable }) => {
    if (typeof editable === 'boolean') return editable;
    return action === 'update' && (!field || editable.includes(field));
  });
  return inStates(
    entity,
    open.map(({ name }) => name),
  );
}
