import type { Person } from '../../core/access/actor.ts';
import { holdsAnywhere, holdsWithin, memberRolesOf } from '../../core/access/membership.ts';
import { variable } from '../../core/expression/build.ts';
import { TEXT } from '../../core/expression/types.ts';
import { Selection } from '../../store/sql/selection.ts';
import type { Context } from '../context.ts';
import { readByIds } from '../read/by-id.ts';
import { holds } from '../resolve.ts';

/**
 * Adds the member roles that each person holds somewhere. They decide which grants and screens
 * concern a person at all. Where a role is held, each of its grants tests for itself.
 */
export async function withMemberRoles(
  { app, reader, now, today, constants }: Context,
  people: Person[],
): Promise<Person[]> {
  const roles = memberRolesOf(app.model);
  if (roles.length === 0 || people.length === 0) return people;
  const system: Context = { app, reader, now, today, constants, actor: 'system' };
  const ids = people.map(({ id }) => id);
  const { plan, rows } = await readByIds(system, 'member roles', 'User', ids, (query, row) => {
    const compiler = query.compiler.unrestricted();
    const selection = new Selection(compiler);
    const id = selection.raw(`${row.alias}.id`);
    const tests = roles.map(({ name }) => {
      const holds = holdsAnywhere(app.model, name, variable('person', row.type));
      return { name, isHeld: selection.flag(compiler.condition(holds, { person: row })) };
    });
    return { columns: selection.sql, id, tests };
  });
  const held = new Map(
    rows.map((cells) => [
      plan.id(cells),
      plan.tests.filter(({ isHeld }) => isHeld(cells)).map(({ name }) => name),
    ]),
  );
  return people.map((person) => ({ ...person, memberRoles: held.get(person.id) ?? [] }));
}

/** For describing what the person of this request does within one organisation, never for access. */
export async function memberRolesWithin(context: Context, among: string[], organisation: string) {
  const held: string[] = [];
  for (const role of among) {
    const root = holdsWithin(context.app.model, role, variable('organisation', TEXT));
    if (await holds(context, { source: role, root }, { organisation })) held.push(role);
  }
  return held;
}
