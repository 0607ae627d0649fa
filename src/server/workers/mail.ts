import type { Transporter } from 'nodemailer';
import { messageOf, Refusal } from '../../core/errors.ts';
import type { Attempt, DeliveryRow } from '../../engine/calls/delivery.ts';
import { composeMail, type Mail } from '../mail/compose.ts';
import type { Site } from '../site.ts';

const PATIENCE_MS = 30_000;

async function transportFor(url: string): Promise<Transporter> {
  const { createTransport } = await import('nodemailer');
  const withPatience = new URL(url);
  for (const name of ['connectionTimeout', 'greetingTimeout', 'socketTimeout']) {
    if (!withPatience.searchParams.has(name))
      withPatience.searchParams.set(name, String(PATIENCE_MS));
  }
  return createTransport(withPatience.href);
}

/** A mail's own display name goes with the server's address, which is the one that it may send from. */
async function senderOf({ app, env }: Site, { from }: Mail) {
  const { hostname } = new URL(app.origin);
  const domain = /[a-z]$/i.test(hostname) ? hostname : 'localhost';
  if (!env.MAIL_FROM)
    return { name: from ?? app.model.purpose.name ?? 'Ninefold', address: `no-reply@${domain}` };
  if (!from) return env.MAIL_FROM;
  const { default: parse } = await import('nodemailer/lib/addressparser');
  return { name: from, address: parse(env.MAIL_FROM, { flatten: true })[0]?.address ?? '' };
}

/** A spam filter may quote the address of a link, whose secret must not be stored. */
const withoutSecrets = (words: string) => words.replace(/nfl?_[\w-]{8,}/gi, '[secret]');

async function send(site: Site, url: string, id: string, mail: Mail): Promise<Attempt> {
  const { to, subject, text, html, replyTo, attached } = mail;
  try {
    const transport = await transportFor(url);
    const { response } = await transport.sendMail({
      from: await senderOf(site, mail),
      to: { name: '', address: to },
      replyTo: replyTo && { name: '', address: replyTo },
      subject,
      text,
      html,
      attachments: attached.map(({ name, type, bytes }) => ({
        filename: name,
        contentType: type,
        content: bytes,
        contentDisposition: 'attachment',
      })),
      headers: { 'Auto-Submitted': 'auto-generated' },
      messageId: `<${id}@ninefold>`,
    });
    return { result: 'success', words: response && withoutSecrets(response) };
  } catch (error) {
    const {
      code = 'error',
      responseCode = 0,
      response,
    } = error as { code?: string; responseCode?: number; response?: string };
    // A refused sign-in is the operator's to mend, and the mail should still go then.
    const isFinal = responseCode >= 500 && code !== 'EAUTH';
    return {
      result: isFinal ? 'failure' : 'retry',
      reason: (m) => m.deliveries.mailRefused(String(responseCode || code)),
      words: response && withoutSecrets(response),
    };
  }
}

export async function sendMail(site: Site, delivery: DeliveryRow): Promise<Attempt> {
  const { SMTP_URL } = site.env;
  if (!SMTP_URL) return { result: 'retry', reason: (m) => m.deliveries.notSet('SMTP_URL') };
  const composed = await composeMail(site, delivery).catch((error) => {
    if (error instanceof Refusal && error.code !== 'UNAVAILABLE') return error;
    throw error;
  });
  // A mended template or an added font can still give the document.
  if (composed instanceof Refusal)
    return {
      result: 'retry',
      reason: (m) => m.deliveries.attachmentFailed(messageOf(composed)(m)),
    };
  const { mail, reason } = composed;
  if (!mail) return { result: 'skipped', reason };
  return { reason, ...(await send(site, SMTP_URL, delivery.id, mail)) };
}
