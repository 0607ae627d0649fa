import { expandRoles, type Person } from '../core/access/actor.ts';
import { TEXT } from '../core/expression/types.ts';
import { BoundedCache, memoize } from '../core/memo.ts';
import type { Model } from '../core/model/model.ts';
import type { Parameter } from '../store/database.ts';
import { jsonCell } from '../store/sql/cells.ts';
import type { App, Context } from './context.ts';

// Who can act. These lookups make actors; they show nothing to anybody.

/** The columns of the User table, as `u`, that `toPerson` reads. */
export const PERSON_COLUMNS = 'u.id, u.name, u.email, u.roles';

const expansions = memoize((_: Model) => new BoundedCache<string, string[]>(1000));

export function toPerson(app: App, [id, name, email, roles]: unknown[]): Person {
  const expanded = expansions(app.model).get(String(roles), () =>
    expandRoles(app.model, jsonCell(roles) as string[]),
  );
  return { id, name, email, roles: expanded } as Person;
}

async function activePeople(
  { app, reader }: Context,
  condition: string,
  parameters: Parameter[],
): Promise<Person[]> {
  const sql = `SELECT ${PERSON_COLUMNS} FROM "User" u WHERE u.active AND ${condition} ORDER BY u.id`;
  return (await reader.cells(sql, parameters)).map((cells) => toPerson(app, cells));
}

export async function personById(context: Context, id: string): Promise<Person | undefined> {
  return (await activePeople(context, 'u.id = $1', [id]))[0];
}

export async function personByEmail(context: Context, email: string): Promise<Person | undefined> {
  return (
    await activePeople(context, 'u.email = $1', [email.trim().normalize('NFC').toLowerCase()])
  )[0];
}

/** Whether an address is anybody's, active or not. */
export async function isKnownAddress({ reader }: Context, email: string): Promise<boolean> {
  return (
    (await reader.cells('SELECT 1 FROM "User" WHERE email = $1', [email.toLowerCase()])).length > 0
  );
}

export function everyone(context: Context): Promise<Person[]> {
  return activePeople(context, 'TRUE', []);
}

export function peopleWithRole(context: Context, role: string): Promise<Person[]> {
  if (role === 'public') return everyone(context);
  const { dialect } = context.reader;
  const names = context.app.model.roles.filter(
    ({ name, includes }) => name === role || includes.includes(role),
  );
  const places = names.map((_, index) => dialect.typed(`$${index + 1}`, TEXT)).join(', ');
  const condition = `EXISTS (SELECT 1 FROM ${dialect.elements('u.roles', 'r')} WHERE r.value IN (${places}))`;
  return activePeople(
    context,
    condition,
    names.map(({ name }) => name),
  );
}
