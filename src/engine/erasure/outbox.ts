import { byKind } from '../../core/kinds.ts';
import type { CallAction } from '../../core/model/call-kinds.ts';
import type { Entity } from '../../core/model/entity.ts';
import { findNamed, getNamed } from '../../core/model/model.ts';
import { notificationsTable } from '../../store/tables/notifications.ts';
import { ACCOUNT_MAIL, type DeliveryRow, outboxTable } from '../../store/tables/outbox.ts';
import { inboxEvent } from '../change-events.ts';
import { messagesOf } from '../context.ts';
import { isKnownAddress } from '../people.ts';
import { findRecord } from '../read/get.ts';
import type { WriteContext } from '../write/write-context.ts';
import { type Erasure, valuesEverIn } from './erasure.ts';
import {
  isReached,
  type Reach,
  reachOf,
  reachOfAction,
  reachOfViews,
  readsToShow,
} from './reach.ts';
import { expressionsIn } from './shown.ts';

// Notifications and deliveries that show what was erased. Others that are yet to be sent still go.

const isFinished = ({ status }: DeliveryRow) => status === 'delivered' || status === 'cancelled';

/** Keeps only that there was a delivery. One that has not arrived is never sent. */
async function empty({ app, transaction }: WriteContext, delivery: DeliveryRow): Promise<void> {
  await outboxTable.update(transaction, delivery.id, {
    status: isFinished(delivery) ? delivery.status : 'cancelled',
    reason: messagesOf(app).deliveries.erased,
    payload: '{}',
    recipient: null,
    reply: null,
    answer: null,
    quoted: '',
    due_at: null,
    lease: null,
  });
}

/** What a kind of call leaves behind: notifications, or a delivery with a payload. */
const traitsOfAction = byKind<CallAction, { notifies: boolean; takesRecord: boolean }>({
  notify: () => ({ notifies: true, takesRecord: false }),
  http: () => ({ notifies: false, takesRecord: false }),
  code: () => ({ notifies: false, takesRecord: true }),
});

async function reachesOfCalls(writing: WriteContext, erasure: Erasure, ofNotifications: boolean) {
  const { calls, entities } = writing.app.model;
  const reaches = [];
  for (const { name, triggers } of calls) {
    for (const { entity, event, action } of triggers) {
      const { notifies, takesRecord } = traitsOfAction(action);
      if (notifies !== ofNotifications) continue;
      const reach = takesRecord
        ? await reachOfViews(writing, erasure, getNamed(entities, entity))
        : await reachOfAction(writing, erasure, action);
      reaches.push({ ...reach, call: name, entity, event, takesRecord });
    }
  }
  return reaches;
}

/** The notice of a mention names its author, whoever is mentioned, and the record's title. */
async function reachOfMentions(writing: WriteContext, erasure: Erasure, entity: Entity) {
  const reads = readsToShow(writing.app.model.entities, expressionsIn(entity.title));
  const { records, isAnywhere } = await reachOf(writing, erasure, reads);
  return { entity: entity.name, records, isAnywhere: isAnywhere || erasure.entity.name === 'User' };
}

const candidates = (erasure: Erasure, reaches: Reach[]): [string[], string] => [
  [erasure.id, ...reaches.flatMap((reach) => [...reach.records])],
  erasure.id,
];

export async function forgetNotifications(writing: WriteContext, erasure: Erasure): Promise<void> {
  const { transaction, app, now } = writing;
  const reaches: (Reach & { entity: string })[] = await reachesOfCalls(writing, erasure, true);
  for (const entity of app.model.entities)
    reaches.push(await reachOfMentions(writing, erasure, entity));
  const mails = new Set<string>();
  const inbox = erasure.isAccount ? erasure.id : '';
  for await (const note of notificationsTable.about(
    transaction,
    ...candidates(erasure, reaches),
    inbox,
  )) {
    const mail = note.delivery ? await outboxTable.byId(transaction, note.delivery) : undefined;
    const text = [note.subject, note.text, mail?.payload].join(' ');
    // An earlier one about the record itself may quote a comment, or come from a call that has changed.
    const isOwn =
      note.record === erasure.id &&
      (note.at < now || erasure.comments.size > 0 || erasure.isQuotedIn(text));
    const own = reaches.filter(({ entity }) => entity === note.entity);
    const showsErased = isReached(own, erasure, note, text);
    if (!isOwn && !showsErased && note.person !== inbox) continue;
    await notificationsTable.remove(transaction, note.id);
    if (note.person) writing.changeEvents.add(inboxEvent(note.person));
    if (note.delivery) mails.add(note.delivery);
  }
  for (const id of mails) {
    const mail = await outboxTable.byId(transaction, id);
    if (mail && (await notificationsTable.inMail(transaction, id)).length === 0)
      await empty(writing, mail);
  }
}

/** A function that is yet to run gets its record as it is now. */
async function renewRecord(writing: WriteContext, delivery: DeliveryRow): Promise<void> {
  const id = delivery.record ?? '';
  const entity = findNamed(writing.app.model.entities, delivery.entity ?? '');
  const record = entity && (await findRecord({ ...writing, actor: 'system' }, entity, id));
  const payload = JSON.stringify({ ...JSON.parse(delivery.payload), record: record ?? { id } });
  await outboxTable.update(writing.transaction, delivery.id, {
    payload,
    reason: null,
    answer: null,
  });
}

async function forgetCalls(writing: WriteContext, erasure: Erasure): Promise<void> {
  const reaches = await reachesOfCalls(writing, erasure, false);
  for await (const delivery of outboxTable.callsAbout(
    writing.transaction,
    ...candidates(erasure, reaches),
  )) {
    const { call, entity, event, record, payload, reason, reply, answer } = delivery;
    const reach = reaches.find(
      (it) => it.call === call && it.entity === entity && it.event === event,
    );
    const text = [payload, reason, reply, answer].join(' ');
    const isOwn = record === erasure.id;
    const showsErased =
      (isOwn && (!reach || isFinished(delivery))) ||
      isReached(reach ? [reach] : [], erasure, delivery, text) ||
      ((isOwn || payload.includes(erasure.id)) && erasure.isQuotedIn(text));
    if (!showsErased) continue;
    const canRun = reach?.takesRecord && !isFinished(delivery) && reply === null;
    await (canRun ? renewRecord : empty)(writing, delivery);
  }
}

/** Every address that an erased person has had, unless it is someone else's by now. */
export async function formerAddresses(writing: WriteContext, erasure: Erasure): Promise<string[]> {
  const addresses: string[] = [];
  for (const address of new Set(valuesEverIn(erasure.versions, 'email') as string[]))
    if (!(await isKnownAddress(writing, address))) addresses.push(address);
  return addresses;
}

export async function forgetDeliveries(writing: WriteContext, erasure: Erasure): Promise<void> {
  await forgetCalls(writing, erasure);
  if (!erasure.isAccount) return;
  const addresses = await formerAddresses(writing, erasure);
  for await (const mail of outboxTable.mailsFor(writing.transaction, erasure.id, addresses)) {
    const isForNobody = mail.call === ACCOUNT_MAIL && mail.person === null;
    if (!isForNobody || addresses.includes(JSON.parse(mail.payload).address))
      await empty(writing, mail);
  }
}
