import { confirmedAddress, type Person } from '../../core/access/actor.ts';
import { itemType } from '../../core/expression/types.ts';
import { isEmailAddress } from '../../core/fields/text.ts';
import type { Notify } from '../../core/model/call.ts';
import { getNamed } from '../../core/model/model.ts';
import { asList, identity } from '../../core/values/value.ts';
import { notificationsTable } from '../../store/tables/notifications.ts';
import { MAIL_CALL, outboxTable } from '../../store/tables/outbox.ts';
import { inboxEvent } from '../change-events.ts';
import { noteLinks } from '../links/unsent.ts';
import { membersWithRole, peopleByIds, peopleWithRole, personByEmail } from '../people.ts';
import { ReaderView } from '../read/render.ts';
import { resolve } from '../resolve.ts';
import { type Step, variablesOf, type WriteContext } from '../write/write-context.ts';
import { enqueue, type MailPayload } from './delivery.ts';
import { attachedTemplates, mailPayload } from './mail-payload.ts';
import { noteSkipped, type Skipped } from './skipped.ts';
import { type Source, sourcesOf } from './sources.ts';

/** Mail waits this long for more notifications to the same address, and at most `LONGEST_WAIT_MS` in all. */
const QUIET_MS = 3000;
const LONGEST_WAIT_MS = 60_000;

interface Note {
  subject: string;
  text: string;
  entity: string;
  record: string;
  /** The ids of the records whose words it may hold. */
  quoted: string[];
  /** What a person must still be able to read when it is mailed. Without them it goes regardless. */
  sources?: Source[];
  /** Makes it a mail of its own, which leaves at once. */
  alone?: MailPayload;
}

/**
 * The mail that has not left yet for this recipient, or a new one. A person's mail is kept apart from
 * that to their bare address, since only the former follows them to a new one.
 */
async function openMail(
  writing: WriteContext,
  address: string,
  person: string | null,
): Promise<string> {
  const { transaction, now } = writing;
  const untried = await outboxTable.untriedMails(transaction, address);
  const open = untried.find((mail) => mail.person === person);
  const dueAt = Math.min(
    Date.parse(now) + QUIET_MS,
    Date.parse(open?.created_at ?? now) + LONGEST_WAIT_MS,
  );
  const due = { due_at: new Date(dueAt).toISOString() };
  if (!open)
    return enqueue(writing, { call: MAIL_CALL, kind: 'email', recipient: address, person, ...due });
  await outboxTable.update(transaction, open.id, due);
  return open.id;
}

/** `to` is a person, who also gets it in their inbox, or a bare address. */
export async function notify(
  writing: WriteContext,
  to: Person | string,
  note: Note,
): Promise<void> {
  const { sources, alone } = note;
  const { app, transaction, now } = writing;
  const [person, address] = typeof to === 'string' ? [null, to] : [to.id, to.email];
  const mailOfItsOwn = () =>
    enqueue(writing, {
      ...{ call: MAIL_CALL, kind: 'email', recipient: address, person },
      ...{ entity: note.entity || null, record: note.record || null },
      payload: JSON.stringify(alone),
    });
  const delivery = app.sendsMail
    ? await (alone ? mailOfItsOwn() : openMail(writing, address, person))
    : null;
  if (delivery) await noteLinks(writing, delivery, `${note.subject} ${note.text}`);
  await notificationsTable.insert(transaction, {
    id: app.newId(),
    person,
    at: now,
    subject: note.subject.replace(/\s+/g, ' ').trim(),
    text: note.text,
    entity: note.entity,
    record: note.record,
    quoted: note.quoted.join(' '),
    delivery,
    sources: delivery && sources ? JSON.stringify(sources) : null,
  });
  if (person) writing.changeEvents.add(inboxEvent(person));
}

/** What one recipient was told. */
export type Told = Pick<Note, 'subject' | 'text'> & { person?: string; address: string };

/** One mailbox. It has a `person` if it is an active account's, and an `address` if the call gave it as one. */
interface Recipient {
  person?: Person;
  address?: string;
}

async function recipientsOf(writing: WriteContext, step: Step | undefined, action: Notify) {
  const recipients = new Map<string, Recipient>();
  const skipped: Skipped[] = [];
  const add = (email: string, known: Recipient) =>
    recipients.set(email.toLowerCase(), { ...recipients.get(email.toLowerCase()), ...known });
  for (const to of action.to) {
    if ('role' in to) {
      const holders =
        step && getNamed(writing.app.model.roles, to.role).heldThrough
          ? await membersWithRole(writing, to.role, step.entity, step.after)
          : await peopleWithRole(writing, to.role);
      for (const person of holders) add(person.email, { person });
      continue;
    }
    const values = asList(
      identity(await resolve(writing, to.value, step ? variablesOf(writing, step) : {})),
    );
    const texts = values.filter((item) => typeof item === 'string');
    const arePeople = itemType(to.value.root.type).kind === 'record';
    const active = arePeople && texts.length > 0 ? await peopleByIds(writing, texts) : [];
    const byId = new Map(active.map((person) => [person.id, person]));
    for (const value of texts) {
      if (arePeople) {
        const person = byId.get(value);
        if (person) add(person.email, { person });
        else skipped.push({ why: 'inactive', person: value });
      } else if (isEmailAddress(value)) {
        const person = await personByEmail(writing, value);
        // What is meant for an address must not reach the inbox of someone who only claims it.
        add(value, { address: value, ...(confirmedAddress(person) && { person }) });
      } else skipped.push({ why: 'notAnAddress' });
    }
  }
  return { recipients: recipients.values(), skipped };
}

/**
 * A person gets the text as they may read it. An address is always mailed: if it has no account that
 * reads the record, it gets what the author wrote for it, as a webhook does.
 */
export async function notifyAll(
  writing: WriteContext,
  step: Step | undefined,
  call: string,
  action: Notify,
  quoted: string[],
): Promise<Told[]> {
  const { sendsMail } = writing.app;
  const subject = step && {
    entity: step.entity,
    record: step.after,
    before: step.before,
    others: { input: step.input },
  };
  const viewOf = (reader: Person | 'system') => ReaderView.of(writing, reader, subject);
  const replyTo = action.replyTo && (await (await viewOf('system')).text(action.replyTo));
  const noteFor = async (reader: Person | 'system', view: ReaderView): Promise<Note> => ({
    subject: await view.text(action.subject),
    text: await view.text(action.text),
    entity: step?.entity.name ?? '',
    record: step?.after.id ?? '',
    quoted,
    alone:
      sendsMail && action.isSentAlone
        ? await mailPayload(writing, step, action, { reader, view, replyTo })
        : undefined,
  });
  const told: Told[] = [];
  const tell = (to: Person | string, note: Note) => {
    const [person, address] = typeof to === 'string' ? [undefined, to] : [to.id, to.email];
    told.push({ person, address: address.toLowerCase(), subject: note.subject, text: note.text });
    return notify(writing, to, note);
  };
  const { recipients, skipped } = await recipientsOf(writing, step, action);
  for (const { person, address } of recipients) {
    const view = person && (await viewOf(person));
    if (person && view?.canRead) {
      const sources =
        sendsMail && !address
          ? await sourcesOf({ ...writing, actor: person }, view, step, [
              action.subject,
              action.text,
              ...attachedTemplates(action),
            ])
          : undefined;
      await tell(person, Object.assign(await noteFor(person, view), { sources }));
    } else if (address && sendsMail)
      await tell(address, await noteFor('system', await viewOf('system')));
    else skipped.push({ why: address ? 'noMail' : 'cannotRead', person: person?.id });
  }
  await noteSkipped(writing, call, step, skipped);
  return told;
}
