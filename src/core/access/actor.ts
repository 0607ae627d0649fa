import { refusal } from '../errors.ts';
import { findNamed, type Model, type Role } from '../model/model.ts';
import type { HeldLink } from './links.ts';

export interface Person {
  id: string;
  name: string;
  email: string;
  /** Set if nobody has shown that the address is theirs. */
  unconfirmed?: true;
  /** Assigned and included ones. */
  roles: string[];
  /** The member roles that they hold in some organisation. Absent if the model has none. */
  memberRoles?: string[];
  /** See `narrowedTo`. Expressions see a person as `user`, and no field's name has an underscore. */
  _within?: string;
}

/** The system needs no grant and sees everything. For it, as for a visitor, `user` is null. */
export type Actor = Person | Nobody | { nobody: Nobody; _within?: string; _link?: HeldLink };

type Nobody = 'visitor' | 'system';

export function personOf(actor: Actor): Person | undefined {
  return typeof actor === 'string' || 'nobody' in actor ? undefined : actor;
}

/** `user.email`, which is null while anybody could have claimed the address. */
export const confirmedAddress = (person?: Person) =>
  person && !person.unconfirmed ? person.email : null;

/** The actor as their grants know them, which no narrowing changes. */
export function unnarrowed(actor: Actor): Person | Nobody {
  return typeof actor !== 'string' && 'nobody' in actor ? actor.nobody : actor;
}

export const isVisitor = (actor: Actor) => unnarrowed(actor) === 'visitor';

/** The holder of a link is a visitor with one more role. */
export const holderOfLink = (link: HeldLink): Actor => ({ nobody: 'visitor', _link: link });

export const linkOf = (actor: Actor) =>
  typeof actor !== 'string' && 'nobody' in actor ? actor._link : undefined;

const ID = /^[\w-]{1,100}$/;

/** The same actor, for whom nothing exists that is within another organisation than this one. */
export function narrowedTo(actor: Actor, organisation: unknown): Actor {
  if (typeof organisation !== 'string' || !ID.test(organisation))
    throw refusal('BAD_REQUEST', (m) => m.input.badWithin, 'within');
  return { ...(typeof actor === 'string' ? { nobody: actor } : actor), _within: organisation };
}

export const withinOf = (actor: Actor) => (typeof actor === 'string' ? undefined : actor._within);

export function expandRoles(model: Model, assigned: readonly string[]): string[] {
  const held = assigned.flatMap((name) => [
    name,
    ...(findNamed(model.roles, name)?.includes ?? []),
  ]);
  return assignableRoles(model)
    .map((role) => role.name)
    .filter((name) => held.includes(name));
}

/** The roles that can be in `user.roles`. */
export function assignableRoles({ roles }: Model): Role[] {
  return roles.filter((role) => role.name !== 'public' && !role.heldThrough && !role.byLink);
}

/** Every role that an actor holds, anywhere. */
export function rolesOf(actor: Actor): string[] {
  const { roles = [], memberRoles = [] } = personOf(actor) ?? {};
  const link = linkOf(actor);
  return link ? [link.role, 'public'] : [...roles, ...memberRoles, 'public'];
}

/** Nobody in particular, who holds these roles and those that they include, or one link role. */
export function someoneWith(model: Model, names: readonly string[]): Actor {
  const [role = ''] = names;
  const byLink = names.length === 1 && findNamed(model.roles, role)?.byLink;
  if (byLink) return holderOfLink({ role, entity: byLink.entity, id: '' });
  const memberRoles = names
    .flatMap((name) => [name, ...(findNamed(model.roles, name)?.includes ?? [])])
    .filter((name) => findNamed(model.roles, name)?.heldThrough);
  return { id: '', name: '', email: '', roles: expandRoles(model, names), memberRoles };
}

export function isAdministrator(actor: Actor): boolean {
  return personOf(actor)?.roles.includes('admin') ?? false;
}

/** A visitor, or someone whose roles are all `external`. */
export function isOutsider(model: Model, actor: Actor): boolean {
  const roles = personOf(actor)?.roles ?? [];
  return roles.every((name) => findNamed(model.roles, name)?.external);
}

/** The same actor, whatever organisation their request names. */
export function everywhere(actor: Actor): Actor {
  return typeof actor === 'string' ? actor : { ...actor, _within: undefined };
}
