import type { Transporter } from 'nodemailer';
import { recordPath } from '../../core/expression/evaluate.ts';
import { BoundedCache } from '../../core/memo.ts';
import type { Message } from '../../core/messages/catalogue.ts';
import type { Attempt } from '../../engine/calls/delivery.ts';
import { canStillRead } from '../../engine/calls/sources.ts';
import { type App, contextOf, messagesOf } from '../../engine/context.ts';
import { personById } from '../../engine/people.ts';
import { type NotificationRow, notificationsTable } from '../../store/tables/notifications.ts';
import { ACCOUNT_MAIL, type DeliveryRow } from '../../store/tables/outbox.ts';
import { composeAccountMail, type Mail } from '../identity/account-mail.ts';
import { companyName } from '../identity/company-settings.ts';
import type { Environment } from '../site.ts';

const PATIENCE_MS = 30_000;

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

/** One notification as it is, or several as a digest. Plain text, so nobody's words become markup. */
function composeNotifications(app: App, delivery: DeliveryRow, notes: NotificationRow[]): Mail {
  const { name = 'Ninefold' } = app.model.purpose;
  const isDigest = notes.length > 1;
  const sections = notes.map(({ subject, text, entity, record, person }) =>
    [isDigest && subject, text, person && app.origin + recordPath(entity, record)]
      .filter(Boolean)
      .join(isDigest ? '\n' : '\n\n'),
  );
  const subject = isDigest
    ? messagesOf(app).mail.digest(notes.length, name)
    : (notes[0]?.subject ?? '');
  return { to: delivery.recipient ?? '', subject, text: `${sections.join('\n\n')}\n` };
}

const shown = new BoundedCache<string, Promise<Mail | undefined>>(200);

/** What `dev` shows in place of sending. It is asked again and again, and a link must stay the same. */
export async function composeMail(app: App, delivery: DeliveryRow): Promise<Mail | undefined> {
  if (delivery.call === ACCOUNT_MAIL)
    return shown.get(delivery.id, () => composeAccountMail(app, delivery));
  const notes = await notificationsTable.inMail(app.database, delivery.id);
  return notes.length > 0 ? composeNotifications(app, delivery, notes) : undefined;
}

/** The mail as it may go now, if at all, and the reason for whatever does not. */
async function mailToSend(
  app: App,
  delivery: DeliveryRow,
  env: Environment,
): Promise<{ mail?: Mail; reason?: Message }> {
  if (delivery.call === ACCOUNT_MAIL) {
    const mail = await composeAccountMail(app, delivery, companyName(env));
    return mail ? { mail } : { reason: (m) => m.deliveries.nobodyHasAddress };
  }
  const notes = await notificationsTable.inMail(app.database, delivery.id);
  const allowed = await stillAllowed(app, notes);
  if (allowed.length === 0) {
    const isActive = await personById(contextOf(app, 'system'), delivery.person ?? '');
    return {
      reason: isActive ? (m) => m.deliveries.lostAccess : (m) => m.deliveries.inactive,
    };
  }
  const withheld = notes.length - allowed.length;
  return {
    mail: composeNotifications(app, delivery, allowed),
    reason: withheld > 0 ? (m) => m.deliveries.leftOut(withheld, notes.length) : undefined,
  };
}

async function transportFor(url: string): Promise<Transporter> {
  const { createTransport } = await import('nodemailer');
  const withPatience = new URL(url);
  for (const name of ['connectionTimeout', 'greetingTimeout', 'socketTimeout']) {
    if (!withPatience.searchParams.has(name))
      withPatience.searchParams.set(name, String(PATIENCE_MS));
  }
  return createTransport(withPatience.href);
}

export async function sendMail(
  app: App,
  delivery: DeliveryRow,
  env: Environment,
): Promise<Attempt> {
  if (!env.SMTP_URL) return { result: 'retry', reason: (m) => m.deliveries.notSet('SMTP_URL') };
  const { mail, reason } = await mailToSend(app, delivery, env);
  if (!mail) return { result: 'skipped', reason };
  const { to, subject, text } = mail;
  const { hostname } = new URL(app.origin);
  const domain = /[a-z]$/i.test(hostname) ? hostname : 'localhost';
  const from = env.MAIL_FROM || {
    name: app.model.purpose.name ?? 'Ninefold',
    address: `no-reply@${domain}`,
  };
  try {
    const transport = await transportFor(env.SMTP_URL);
    const headers = { 'Auto-Submitted': 'auto-generated' };
    await transport.sendMail({
      from,
      to: { name: '', address: to },
      subject,
      text,
      headers,
      messageId: `<${delivery.id}@ninefold>`,
    });
    return { result: 'success', reason };
  } catch (error) {
    const { code = 'error', responseCode = 0 } = error as { code?: string; responseCode?: number };
    // A refused sign-in is the operator's to mend, and the mail should still go then.
    const isFinal = responseCode >= 500 && code !== 'EAUTH';
    return {
      result: isFinal ? 'failure' : 'retry',
      reason: (m) => m.deliveries.mailRefused(String(responseCode || code)),
    };
  }
}
