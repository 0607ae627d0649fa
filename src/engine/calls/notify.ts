import type { Person } from '../../core/access/actor.ts';
import { itemType } from '../../core/expression/types.ts';
import { isEmailAddress } from '../../core/fields/text.ts';
import type { Notify } from '../../core/model/call.ts';
import { asList, identity } from '../../core/values/value.ts';
import { insertRow, updateRow } from '../../store/database.ts';
import { inboxNews } from '../news.ts';
import { isKnownAddress, peopleWithRole, personByEmail, personById } from '../people.ts';
import { ReaderView } from '../read/render.ts';
import { resolve } from '../resolve.ts';
import { type Step, variablesOf, type Writing } from '../write/writing.ts';
import { type DeliveryRow, enqueue } from './delivery.ts';

/** Mail waits this long for more notifications to the same address, and at most `LONGEST_WAIT_MS` in all. */
const QUIET_MS = 3000;
const LONGEST_WAIT_MS = 60_000;

export const MAIL_CALL = 'email';

/** The mail that has not left yet for this address, or a new one. */
async function openMail(writing: Writing, address: string): Promise<string> {
  const { transaction, now } = writing;
  const [open] = await transaction.rows<DeliveryRow>(
    'SELECT id, created_at FROM nf_outbox WHERE recipient = $1 AND due_at IS NOT NULL AND attempts = 0',
    [address],
  );
  const dueAt = Math.min(
    Date.parse(now) + QUIET_MS,
    Date.parse(open?.created_at ?? now) + LONGEST_WAIT_MS,
  );
  const due = { due_at: new Date(dueAt).toISOString() };
  if (!open)
    return enqueue(writing, { call: MAIL_CALL, kind: 'email', recipient: address, ...due });
  await updateRow(transaction, 'nf_outbox', open.id, due);
  return open.id;
}

/** Unsent mail follows its person: the old address may be mistyped, or become someone else's. */
export async function redirectMail({ transaction }: Writing, from: string, to: string) {
  await transaction.run(
    "UPDATE nf_outbox SET recipient = $2 WHERE recipient = $1 AND status IN ('pending', 'failed')",
    [from, to],
  );
}

/** `to` is a person, or an address that is nobody's here. */
export async function notify(
  writing: Writing,
  to: Person | string,
  note: { subject: string; text: string; entity: string; record: string },
): Promise<void> {
  const { app, transaction, now } = writing;
  const [person, address] = typeof to === 'string' ? [null, to] : [to.id, to.email];
  if (!person && !app.sendsMail) return;
  const delivery = app.sendsMail ? await openMail(writing, address) : null;
  const subject = note.subject.replace(/\s+/g, ' ').trim();
  await insertRow(transaction, 'nf_notifications', {
    id: app.newId(),
    person,
    at: now,
    ...note,
    subject,
    delivery,
  });
  if (person) writing.news.add(inboxNews(person));
}

async function recipientsOf(
  writing: Writing,
  step: Step,
  action: Notify,
): Promise<(Person | string)[]> {
  const found: (Person | string | undefined)[] = [];
  for (const recipient of action.to) {
    if ('role' in recipient) {
      found.push(...(await peopleWithRole(writing, recipient.role)));
      continue;
    }
    const values = asList(
      identity(await resolve(writing, recipient.value, variablesOf(writing, step))),
    );
    for (const value of values.filter((item) => typeof item === 'string')) {
      if (itemType(recipient.value.root.type).kind === 'record')
        found.push(await personById(writing, value));
      else if (await isKnownAddress(writing, value))
        found.push(await personByEmail(writing, value));
      else if (isEmailAddress(value)) found.push(value);
    }
  }
  const present = found.filter((to) => to !== undefined);
  return [
    ...new Map(
      present.map((to) => [typeof to === 'string' ? to.toLowerCase() : to.email, to]),
    ).values(),
  ];
}

/** An outside address has no view of its own, so it gets what the author wrote for it, as a webhook does. */
export async function notifyAll(writing: Writing, step: Step, action: Notify): Promise<void> {
  const { entity, after, before, input } = step;
  for (const to of await recipientsOf(writing, step, action)) {
    const view = await ReaderView.of(writing, typeof to === 'string' ? 'system' : to, {
      entity,
      record: after,
      before,
      others: { input },
    });
    if (!view.canRead) continue;
    const [subject, text] = [await view.text(action.subject), await view.text(action.text)];
    await notify(writing, to, { subject, text, entity: entity.name, record: after.id });
  }
}
