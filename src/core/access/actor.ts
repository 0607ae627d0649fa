import { findNamed, type Model, type Role } from '../model/model.ts';

export interface Person {
  id: string;
  name: string;
  email: string;
  /** Assigned and included ones. */
  roles: string[];
  /** The member roles that they hold in some organisation. Absent if the model has none. */
  memberRoles?: string[];
}

/** The system needs no grant and sees everything. For it, as for a visitor, `user` is null. */
export type Actor = Person | 'visitor' | 'system';

export function personOf(actor: Actor): Person | undefined {
  return typeof actor === 'string' ? undefined : actor;
}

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
  return roles.filter((role) => role.name !== 'public' && !role.heldThrough);
}

/** Every role that an actor holds, anywhere. */
export function rolesOf(actor: Actor): string[] {
  const { roles = [], memberRoles = [] } = personOf(actor) ?? {};
  return [...roles, ...memberRoles, 'public'];
}

/** Nobody in particular, who holds these roles, of either kind, and those that they include. */
export function someoneWith(model: Model, names: readonly string[]): Person {
  const memberRoles = names
    .flatMap((name) => [name, ...(findNamed(model.roles, name)?.includes ?? [])])
    .filter((name) => findNamed(model.roles, name)?.heldThrough);
  return { id: '', name: '', email: '', roles: expandRoles(model, names), memberRoles };
}

export function isAdministrator(actor: Actor): boolean {
  return personOf(actor)?.roles.includes('admin') ?? false;
}
