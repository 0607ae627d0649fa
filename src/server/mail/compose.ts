import { recordPath } from '../../core/expression/evaluate.ts';
import type { Message } from '../../core/messages/catalogue.ts';
import type { DeliveryRow, MailPayload } from '../../engine/calls/delivery.ts';
import { canStillRead } from '../../engine/calls/sources.ts';
import { type App, contextOf, messagesOf } from '../../engine/context.ts';
import { withLinks } from '../../engine/links/unsent.ts';
import { UNSERVED_ORIGIN } from '../../engine/open.ts';
import { personById } from '../../engine/people.ts';
import { type NotificationRow, notificationsTable } from '../../store/tables/notifications.ts';
import { ACCOUNT_MAIL } from '../../store/tables/outbox.ts';
import { composeAccountMail } from '../identity/account-mail.ts';
import { companyName } from '../identity/company-settings.ts';
import { invitationLink } from '../identity/sign-up.ts';
import type { Site } from '../site.ts';
import { type Attached, attachmentsOf } from './attachments.ts';
import { htmlOf, type Section } from './html.ts';

export interface Mail {
  to: string;
  subject: string;
  text: string;
  html: string;
  /** The sender's display name. */
  from?: string;
  replyTo?: string;
  attached: Attached[];
}

/** The mail as it may go now, if at all, and the reason for whatever does not. */
export interface Composed {
  mail?: Mail;
  reason?: Message;
}

/** Those of a mail's notifications that its person may still be told. */
async function stillAllowed(app: App, notes: NotificationRow[]): Promise<NotificationRow[]> {
  const allowed: NotificationRow[] = [];
  for (const note of notes) {
    const reader =
      note.sources && note.person && (await personById(contextOf(app, 'system'), note.person));
    if (
      !note.sources ||
      (reader && (await canStillRead(contextOf(app, reader), JSON.parse(note.sources))))
    )
      allowed.push(note);
  }
  return allowed;
}

async function actionOf(
  app: App,
  to: string,
  note: NotificationRow,
  invite?: string,
): Promise<Section['action']> {
  const words = messagesOf(app).mail;
  const path = note.record ? recordPath(note.entity, note.record) : '/';
  if (note.person) return { label: words.open, url: app.origin + path };
  const url = invite && (await invitationLink(app, to, { role: invite, next: path }));
  return url ? { label: words.join, url } : undefined;
}

/** One notification as it is, or several as a digest. */
async function composeNotifications(
  site: Site,
  delivery: DeliveryRow,
  stored: NotificationRow[],
): Promise<Composed> {
  const { app } = site;
  const [to, words] = [delivery.recipient ?? '', messagesOf(app).mail];
  const { attach = [], from, replyTo, invite }: Partial<MailPayload> = JSON.parse(delivery.payload);
  const { attached, tooLarge } = await attachmentsOf(site, delivery, attach);
  const { content: notes } = await withLinks(app, delivery.id, stored);
  const isDigest = notes.length > 1;
  const sections: Section[] = [];
  for (const note of notes)
    sections.push({
      heading: note.subject,
      // A demo is played before its server starts.
      text: site.dev ? note.text.replaceAll(`${UNSERVED_ORIGIN}/`, `${app.origin}/`) : note.text,
      action: await actionOf(app, to, note, invite),
    });
  if (tooLarge.length > 0) sections.push({ text: words.tooLarge(tooLarge.join(', ')) });
  const plain = sections.map(({ heading, text, action }) =>
    [
      isDigest && heading,
      text,
      action?.label === words.join ? `${action.label}: ${action.url}` : action?.url,
    ]
      .filter(Boolean)
      .join(isDigest ? '\n' : '\n\n'),
  );
  const { purpose } = app.model;
  const subject = isDigest
    ? words.digest(notes.length, purpose.name ?? 'Ninefold')
    : (notes[0]?.subject ?? '');
  const missing = attach.length - attached.length;
  return {
    mail: {
      to,
      subject,
      text: `${plain.join('\n\n')}\n`,
      html: htmlOf(purpose, app.origin, sections),
      from,
      replyTo,
      attached,
    },
    reason: missing > 0 ? (m) => m.deliveries.attachmentsLeftOut(missing) : undefined,
  };
}

/** Makes the secrets of its links, so call it only for a mail that is about to be sent or shown. */
export async function composeMail(site: Site, delivery: DeliveryRow): Promise<Composed> {
  const { app, env } = site;
  if (delivery.call === ACCOUNT_MAIL) {
    const letter = await composeAccountMail(app, delivery, companyName(env));
    if (!letter) return { reason: (m) => m.deliveries.nobodyHasAddress };
    const html = htmlOf(app.model.purpose, app.origin, [
      { heading: letter.subject, text: letter.text },
    ]);
    return { mail: { ...letter, html, attached: [] } };
  }
  const notes = await notificationsTable.inMail(app.database, delivery.id);
  const allowed = await stillAllowed(app, notes);
  if (allowed.length === 0) {
    const isActive = await personById(contextOf(app, 'system'), delivery.person ?? '');
    return { reason: isActive ? (m) => m.deliveries.lostAccess : (m) => m.deliveries.inactive };
  }
  const composed = await composeNotifications(site, delivery, allowed);
  const withheld = notes.length - allowed.length;
  return withheld > 0
    ? { ...composed, reason: (m) => m.deliveries.leftOut(withheld, notes.length) }
    : composed;
}
