import { findNamed, type Model } from '../model/model.ts';

export interface Person {
  id: string;
  name: string;
  email: string;
  /** Assigned and included ones. */
  roles: string[];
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
  return model.roles
    .map((role) => role.name)
    .filter((name) => name !== 'public' && held.includes(name));
}

export function isAdministrator(actor: Actor): boolean {
  return personOf(actor)?.roles.includes('admin') ?? false;
}
