import type { Transporter } from 'nodemailer';
import { recordPath } from '../../core/expression/evaluate.ts';
import { BoundedCache } from '../../core/memo.ts';
import { serverWords } from '../../core/server-words.ts';
import type { Attempt, DeliveryRow } from '../../engine/calls/delivery.ts';
import { notificationsIn } from '../../engine/calls/inbox.ts';
import { type App, contextOf } from '../../engine/context.ts';
import { personById } from '../../engine/people.ts';
import { ACCOUNT_MAIL, composeAccountMail, type Mail } from '../identity/account-mail.ts';
import { companyName } from '../identity/company-settings.ts';
import type { Environment } from '../site.ts';

const PATIENCE_MS = 30_000;

/** One notification as it is, or several as a digest. Plain text, so nobody's words become markup. */
async function composeNotifications(app: App, delivery: DeliveryRow): Promise<Mail> {
  const notes = await notificationsIn(app, delivery.id);
  const { locale, name = 'Ninefold' } = app.model.purpose;
  const isDigest = notes.length > 1;
  const sections = notes.map(({ subject, text, entity, record, person }) =>
    [isDigest && subject, text, person && app.origin + recordPath(entity, record)]
      .filter(Boolean)
      .join(isDigest ? '\n' : '\n\n'),
  );
  const subject = isDigest
    ? serverWords(locale).digest(notes.length, name)
    : (notes[0]?.subject ?? '');
  return { to: delivery.recipient ?? '', subject, text: `${sections.join('\n\n')}\n` };
}

const shown = new BoundedCache<string, Promise<Mail | undefined>>(200);

/** What `dev` shows in place of sending. It is asked again and again, and a link must stay the same. */
export function composeMail(app: App, delivery: DeliveryRow): Promise<Mail | undefined> {
  return delivery.call === ACCOUNT_MAIL
    ? shown.get(delivery.id, () => composeAccountMail(app, delivery))
    : composeNotifications(app, delivery);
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
  if (!env.SMTP_URL) return { result: 'retry', reason: 'Not set in the environment: SMTP_URL.' };
  const person = (await notificationsIn(app, delivery.id))[0]?.person;
  if (person && !(await personById(contextOf(app, 'system'), person)))
    return { result: 'failure', reason: 'The person is no longer active.' };
  const mail =
    delivery.call === ACCOUNT_MAIL
      ? await composeAccountMail(app, delivery, companyName(env))
      : await composeNotifications(app, delivery);
  if (!mail)
    return { result: 'success', reason: 'Nothing was sent: nobody active has the address.' };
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
    return { result: 'success' };
  } catch (error) {
    const { code = 'error', responseCode = 0 } = error as { code?: string; responseCode?: number };
    // A refused sign-in is the operator's to mend, and the mail should still go then.
    const isFinal = responseCode >= 500 && code !== 'EAUTH';
    return {
      result: isFinal ? 'failure' : 'retry',
      reason: `The mail server did not take it (${responseCode || code}).`,
    };
  }
}
