import type { Person } from '../../core/access/actor.ts';
import { ACCOUNT_MAILS_AN_HOUR } from '../../core/api/identity.ts';
import { fault, invalid, refusal } from '../../core/errors.ts';
import { isEmailAddress } from '../../core/fields/text.ts';
import type { Message } from '../../core/messages/catalogue.ts';
import { audit } from '../../engine/audit.ts';
import { enqueue } from '../../engine/calls/delivery.ts';
import type { App } from '../../engine/context.ts';
import { messagesOf } from '../../engine/context.ts';
import { isKnownAddress, personByEmail, personById } from '../../engine/people.ts';
import { type KeyedRequest, once } from '../../engine/write/idempotency.ts';
import { inWrite } from '../../engine/write/write.ts';
import type { WriteContext } from '../../engine/write/write-context.ts';
import { ACCOUNT_MAIL, type DeliveryRow, outboxTable } from '../../store/tables/outbox.ts';
import { linkTo } from './accounts.ts';
import { isLinked } from './company-accounts.ts';
import { HOUR, issue } from './credentials.ts';
import { storedPassword } from './passwords.ts';
import { rolesOpenTo } from './sign-up.ts';

// A request only queues its purpose and address, the same whoever has that address or nobody.
// Who it is, and the link's secret, are worked out when the mail is sent.

interface Request {
  purpose: 'invitation' | 'reset' | 'signUp';
  address: string;
}

interface Letter {
  to: string;
  subject: string;
  text: string;
}

export const normalAddress = (text: string) => text.trim().normalize('NFC').toLowerCase();

/** False if the address has had its share, so that nobody can flood a mailbox through us. */
async function queue(
  writing: WriteContext,
  { purpose, address }: Request,
  person?: string,
): Promise<boolean> {
  if (!writing.app.sendsMail) throw refusal('WRONG_STATE', (m) => m.accounts.sendsNoMail);
  const payload = JSON.stringify({ purpose, address });
  const since = new Date(Date.parse(writing.now) - HOUR).toISOString();
  const recent = await outboxTable.countAccountMails(writing.transaction, payload, since);
  if (recent >= ACCOUNT_MAILS_AN_HOUR) return false;
  await enqueue(writing, { call: ACCOUNT_MAIL, kind: 'email', payload, person: person ?? null });
  return true;
}

export async function requestMail(
  app: App,
  purpose: 'reset' | 'signUp',
  email: string,
  keyed?: KeyedRequest,
) {
  const address = normalAddress(email);
  if (!isEmailAddress(address))
    throw invalid([fault('WRONG_TYPE', 'email', (m) => m.accounts.giveAddress)]);
  if (purpose === 'signUp' && rolesOpenTo(app.model, address).length === 0) {
    const message: Message = (m) => m.accounts.signUpClosed;
    throw invalid([fault('NOT_AN_OPTION', 'email', message)]);
  }
  await inWrite(app, 'visitor', (writing) =>
    once(writing, keyed, () => queue(writing, { purpose, address })),
  );
}

export async function invite(writing: WriteContext, person: Person): Promise<void> {
  if (!(await queue(writing, { purpose: 'invitation', address: person.email }, person.id)))
    throw refusal('RATE_LIMITED', (m) => m.accounts.tooManyInvitations(ACCOUNT_MAILS_AN_HOUR));
  await audit(writing, 'invited', person.id);
}

async function wordsFor(writing: WriteContext, { purpose, address }: Request, company?: string) {
  const { app, transaction } = writing;
  const { name = 'Ninefold' } = app.model.purpose;
  const words = messagesOf(app).mail;
  const person = await personByEmail(writing, address);
  if (!person) {
    if (purpose !== 'signUp' || (await isKnownAddress(writing, address))) return undefined;
    const secret = await issue(app, transaction, 'signUp', null, { address });
    return words.signUp(name, linkTo(app, 'sign-up', secret));
  }
  // A password would let someone stay whom the company's provider has since shut out.
  const isCompanyOnly =
    (await isLinked(transaction, person.id)) && !(await storedPassword(transaction, person.id));
  if (company && isCompanyOnly) return words.useCompany(name, company, app.origin);
  const lifetime = purpose === 'invitation' ? undefined : HOUR;
  const secret = await issue(app, transaction, 'password', person.id, {
    lifetime,
    address: person.email,
  });
  const kind = purpose === 'signUp' ? 'alreadySignedUp' : purpose;
  return words[kind](name, linkTo(app, 'password', secret));
}

/** Makes a new link each time. Undefined if there is nobody to write to. */
export function composeAccountMail(
  app: App,
  delivery: DeliveryRow,
  company?: string,
): Promise<Letter | undefined> {
  const request: Request = JSON.parse(delivery.payload);
  return inWrite(app, 'system', async (writing) => {
    // An invitation is for a person, whose address may have been corrected since.
    const address = delivery.person
      ? (await personById(writing, delivery.person))?.email
      : request.address;
    const words = address && (await wordsFor(writing, { ...request, address }, company));
    return words ? { to: address, ...words } : undefined;
  });
}
