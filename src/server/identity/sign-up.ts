import type { SignUpOffer } from '../../core/api/identity.ts';
import { type Fault, fault, faultOfField, invalid, refusal } from '../../core/errors.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import { readValue } from '../../core/fields/read-value.ts';
import type { Message } from '../../core/messages/catalogue.ts';
import { findNamed, getNamed, type Model, type Role } from '../../core/model/model.ts';
import { DAY } from '../../core/values/duration.ts';
import { asList, isValues, type Value, type Values } from '../../core/values/value.ts';
import { audit } from '../../engine/audit.ts';
import { type App, type Context, contextOf, entityNamed } from '../../engine/context.ts';
import { fieldView, namedOnly } from '../../engine/guidance/describe.ts';
import { isKnownAddress, personByEmail } from '../../engine/people.ts';
import { readableIds } from '../../engine/read/get.ts';
import { UNKNOWN } from '../../engine/write/references.ts';
import { inWrite } from '../../engine/write/write.ts';
import { credentialsTable } from '../../store/tables/credentials.ts';
import { addPerson, byPassword, linkTo, replacePassword, spentLink } from './accounts.ts';
import { findCredential, issue } from './credentials.ts';
import { hashPassword } from './passwords.ts';
import type { Admission } from './sessions.ts';

/** The roles that the owner of an address may give themselves. A subdomain is another domain. */
export function rolesOpenTo(model: Model, address: string): Role[] {
  const domain = address.slice(address.lastIndexOf('@') + 1);
  return model.roles.filter(({ signUp }) => signUp && (signUp.domains?.includes(domain) ?? true));
}

interface Invitation {
  role: string;
  /** The path that the newcomer is then sent to. */
  next: string;
}

const INVITATION_LIFETIME = 7 * DAY;

/** A sign-up link for one role. Undefined if the address has an account, or may not have that role. */
export function invitationLink(
  app: App,
  given: string,
  invitation: Invitation,
): Promise<string | undefined> {
  const address = given.toLowerCase();
  return inWrite(app, 'system', async (writing) => {
    const isOpen = findNamed(rolesOpenTo(app.model, address), invitation.role);
    if (!isOpen) return undefined;
    const holder = await personByEmail(writing, address);
    // A stranger may have made that account. Choosing a password takes it over.
    if (holder?.unconfirmed)
      return linkTo(
        app,
        'password',
        await issue(app, writing.transaction, 'password', holder.id, { address }),
      );
    if (await isKnownAddress(writing, address)) return undefined;
    const details = { address, name: JSON.stringify(invitation), lifetime: INVITATION_LIFETIME };
    return linkTo(app, 'sign-up', await issue(app, writing.transaction, 'signUp', null, details));
  });
}

/**
 * The address and the roles that a sign-up link offers. The link stops working once that address
 * has an account.
 */
export async function signUpOffer(context: Context, secret: string): Promise<SignUpOffer> {
  const { app, reader } = context;
  const { address: email, name } =
    (await findCredential(app, reader, { kind: 'signUp', secret })) ?? {};
  const { role: only, next }: Partial<Invitation> = JSON.parse(name ?? '{}');
  const roles = email
    ? rolesOpenTo(app.model, email).filter((role) => role.name === (only ?? role.name))
    : [];
  if (!email || roles.length === 0 || (await isKnownAddress(context, email))) throw spentLink();
  const { fields } = entityNamed(app, 'User');
  const reach = { readable: true, creatable: true, updatable: false };
  const offered = roles.map((role) => ({
    ...namedOnly(role),
    fields: role.signUp?.fields?.map((name) => fieldView(getNamed(fields, name), reach)),
  }));
  return { email, next, roles: offered };
}

/**
 * The system creates the person, and needs no grant. So this holds a newcomer to the fields that
 * their role asks for, and to references that a visitor can read.
 */
async function requireOffered(visiting: Context, role: Role, values: Values) {
  const { fields } = entityNamed(visiting.app, 'User');
  const faults: Fault[] = [];
  for (const [name, value] of Object.entries(values)) {
    if (!role.signUp?.fields?.includes(name)) {
      const shortened = name.slice(0, 100);
      const unknown = new FieldFault('UNKNOWN_FIELD', (m) => m.complaints.unknownField);
      throw invalid([faultOfField(shortened, `\`${shortened}\``, unknown)]);
    }
    const field = getNamed(fields, name);
    const read = readValue(value, field, false);
    // The write itself reports a value of the wrong type.
    if (!field.to || read instanceof FieldFault) continue;
    const ids = asList(read) as string[];
    const readable = await readableIds(visiting, field.to, ids);
    if (ids.some((id) => !readable.has(id))) faults.push(faultOfField(name, field.label, UNKNOWN));
  }
  if (faults.length > 0) throw invalid(faults);
}

interface Details {
  name: string;
  password: string;
  role?: string;
  values?: unknown;
}

/** The role that a newcomer chose among those `open`, and the fields that it asks for. */
export async function signUpValues(
  visiting: Context,
  open: string[],
  { role, values }: Pick<Details, 'role' | 'values'>,
) {
  const chosen = role ?? (open.length === 1 ? open[0] : undefined);
  if (!chosen || !open.includes(chosen)) {
    const message: Message = (m) => m.accounts.chooseRole(open.join(', '));
    throw invalid([fault(chosen ? 'NOT_AN_OPTION' : 'REQUIRED', 'role', message)]);
  }
  const given = (values ?? {}) as Value;
  if (!isValues(given)) throw refusal('BAD_REQUEST', (m) => m.requests.valuesNoObject);
  await requireOffered(visiting, getNamed(visiting.app.model.roles, chosen), given);
  return { ...given, roles: [chosen] };
}

/** The newcomer gives only what their role asks for: a manager or a limit is not theirs to choose. */
export async function signUp(
  app: App,
  secret: string,
  { name, password, role, values }: Details,
  from: string,
): Promise<Admission> {
  await signUpOffer(contextOf(app, 'visitor'), secret);
  const hash = await hashPassword(password);
  return inWrite(app, 'visitor', async (writing) => {
    const { email, roles } = await signUpOffer(writing, secret);
    const given = await signUpValues(
      writing,
      roles.map((open) => open.name),
      { role, values },
    );
    await credentialsTable.removeSignUps(writing.transaction, email);
    const person = await addPerson(writing, { ...given, name, email });
    await audit({ ...writing, actor: person }, 'signedUp', person.id, { from });
    return replacePassword(writing, person, hash, byPassword(from));
  });
}
