import type { SignUpOffer } from '../../core/api/identity.ts';
import { fault, invalid } from '../../core/errors.ts';
import type { Message } from '../../core/messages/catalogue.ts';
import type { Model, Role } from '../../core/model/model.ts';
import { audit } from '../../engine/audit.ts';
import { type App, type Context, contextOf } from '../../engine/context.ts';
import { namedOnly } from '../../engine/guidance/describe.ts';
import { isKnownAddress } from '../../engine/people.ts';
import { inWrite } from '../../engine/write/write.ts';
import { credentialsTable } from '../../store/tables/credentials.ts';
import { addPerson, byPassword, replacePassword, spentLink } from './accounts.ts';
import { findCredential } from './credentials.ts';
import { hashPassword } from './passwords.ts';
import type { Admission } from './sessions.ts';

/** The roles that the owner of an address may give themselves. A subdomain is another domain. */
export function rolesOpenTo(model: Model, address: string): Role[] {
  const domain = address.slice(address.lastIndexOf('@') + 1);
  return model.roles.filter(({ signUp }) => signUp && (signUp.domains?.includes(domain) ?? true));
}

/**
 * The address and the roles that a sign-up link offers. The link stops working once that address
 * has an account.
 */
export async function signUpOffer(context: Context, secret: string): Promise<SignUpOffer> {
  const { app, reader } = context;
  const email = (await findCredential(app, reader, { kind: 'signUp', secret }))?.address;
  const roles = email ? rolesOpenTo(app.model, email) : [];
  if (!email || roles.length === 0 || (await isKnownAddress(context, email))) throw spentLink();
  return { email, roles: roles.map(namedOnly) };
}

/** The newcomer gives a name and no other field: a manager or a limit is not theirs to choose. */
export async function signUp(
  app: App,
  secret: string,
  { name, password, role }: { name: string; password: string; role?: string },
  from: string,
): Promise<Admission> {
  await signUpOffer(contextOf(app, 'visitor'), secret);
  const hash = await hashPassword(password);
  return inWrite(app, 'visitor', async (writing) => {
    const { email, roles } = await signUpOffer(writing, secret);
    const names = roles.map((open) => open.name);
    const chosen = role ?? (names.length === 1 ? names[0] : undefined);
    if (!chosen || !names.includes(chosen)) {
      const message: Message = (m) => m.accounts.chooseRole(names.join(', '));
      throw invalid([fault(chosen ? 'NOT_AN_OPTION' : 'REQUIRED', 'role', message)]);
    }
    await credentialsTable.removeSignUps(writing.transaction, email);
    const person = await addPerson(writing, { name, email, roles: [chosen] });
    await audit({ ...writing, actor: person }, 'signedUp', person.id, { from });
    return replacePassword(writing, person, hash, byPassword(from));
  });
}
