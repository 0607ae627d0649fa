import { expandRoles, type Person } from '../../core/access/actor.ts';
import type { CompanyFault } from '../../core/api/identity.ts';
import { audit } from '../../engine/audit.ts';
import { type App, entityNamed } from '../../engine/context.ts';
import { isKnownAddress, peopleWithRole, personByEmail, personById } from '../../engine/people.ts';
import { inWrite, perform } from '../../engine/write/write.ts';
import { currentRow, type WriteContext } from '../../engine/write/write-context.ts';
import type { Reader } from '../../store/database.ts';
import { credentialsTable } from '../../store/tables/credentials.ts';
import { identitiesTable } from '../../store/tables/identities.ts';
import { addPerson } from './accounts.ts';
import type { CompanyIdentity } from './company-provider.ts';
import type { CompanySettings } from './company-settings.ts';
import { confirmAddress } from './confirmation.ts';
import { type Admission, admit, endSessions } from './sessions.ts';
import { rolesOpenTo } from './sign-up.ts';

/** Whether the person is linked to a company account, at `issuer` if one is given. */
export async function isLinked(reader: Reader, person: string, issuer?: string): Promise<boolean> {
  const links = await identitiesTable.of(reader, person);
  return links.some((link) => issuer === undefined || link.issuer === issuer);
}

export async function unlink(writing: WriteContext, person: string): Promise<void> {
  if ((await identitiesTable.removePerson(writing.transaction, person)) === 0) return;
  await endSessions(writing, person);
  await audit(writing, 'companyUnlinked', person);
}

/** Someone new needs a group that gives a role, or exactly one role that they could sign up for. */
async function newcomer(writing: WriteContext, email: string, name: string, given: string[]) {
  if (await isKnownAddress(writing, email)) return undefined;
  const open = rolesOpenTo(writing.app.model, email).map((role) => role.name);
  const roles = given.length === 0 && open.length === 1 ? open : given;
  return roles.length > 0 ? addPerson(writing, { name, email, roles }) : undefined;
}

/** The address finds a person once. From then on the subject does, which is never given to another. */
async function personFor(
  writing: WriteContext,
  { issuer, subject, email: verified, name }: CompanyIdentity,
  given: string[],
): Promise<Person | CompanyFault> {
  const { transaction } = writing;
  const link = await identitiesTable.find(transaction, issuer, subject);
  if (link) return (await personById(writing, link.person)) ?? 'noAccess';
  if (!verified) return 'unverified';
  const email = verified.trim().normalize('NFC').toLowerCase();
  const person =
    (await personByEmail(writing, email)) ??
    (await newcomer(writing, email, name?.trim() || email, given));
  if (!person || (await isLinked(transaction, person.id, issuer))) return 'noAccess';
  await identitiesTable.insert(transaction, { issuer, subject, person: person.id });
  // An earlier invitation would still give a password, which outlasts the provider's say.
  await credentialsTable.removeAll(transaction, 'password', person.id);
  await audit(writing, 'companyLinked', person.id);
  return confirmAddress(writing, person);
}

async function followGroups(writing: WriteContext, id: string, managed: string[], given: string[]) {
  const { model } = writing.app;
  const entity = entityNamed(writing.app, 'User');
  const held = (await currentRow(writing, entity, id))?.roles as string[];
  const administers = (roles: string[]) => expandRoles(model, roles).includes('admin');
  const roles = [...held.filter((role) => !managed.includes(role)), ...given];
  const losesAdmin = administers(held) && !administers(roles);
  // The last administrator stays one, or nobody could mend the mapping's consequences.
  if (losesAdmin && (await peopleWithRole(writing, 'admin')).length === 1) roles.push('admin');
  const next = new Set(roles);
  if (next.size === held.length && held.every((role) => next.has(role))) return;
  await perform(writing, { action: 'update', entity, id, values: { roles: [...next] } });
}

export function signInFromCompany(
  app: App,
  { roles: mapping }: CompanySettings,
  identity: CompanyIdentity,
  from: string,
): Promise<Admission | CompanyFault> {
  const matched = mapping.filter(({ group }) => identity.groups.includes(group));
  const given = [...new Set(matched.map(({ role }) => role))];
  const managed = mapping.map(({ role }) => role);
  return inWrite(app, 'system', async (writing) => {
    const found = await personFor(writing, identity, given);
    if (typeof found === 'string') {
      await audit(writing, 'signInFailed', null, { method: 'company', from });
      return found;
    }
    await followGroups(writing, found.id, managed, given);
    const person = await personById(writing, found.id);
    return person ? admit(writing, person, { method: 'company', factors: 1, from }) : 'noAccess';
  });
}
