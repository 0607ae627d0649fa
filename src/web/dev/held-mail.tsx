import { Paperclip } from 'lucide-react';
import { useState } from 'react';
import type { DevCall } from '../../core/api/deliveries.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';

/** A mail that `dev` did not send: its text, its attachments, and on request its HTML part. */
export function HeldMail({ id, mail }: { id: string; mail: NonNullable<DevCall['email']> }) {
  const [showsHtml, setShowsHtml] = useState(false);
  const pathOf = (name: string) => request('GET /api/dev/calls/:id/parts/:name', { id, name }).path;
  const headers = Object.entries({
    From: mail.from,
    To: mail.to,
    'Reply-To': mail.replyTo,
    Subject: mail.subject,
  });
  const head = headers.flatMap(([name, value]) => (value ? `${name}: ${value}\n` : []));
  return (
    <>
      <pre className="code">{`${head.join('')}\n${mail.text}`}</pre>
      {mail.attachments.length > 0 && (
        <div className="row wraps">
          {mail.attachments.map((name, place) => {
            const href = pathOf(String(place));
            return (
              <a key={href} className="row" href={href} target="_blank" rel="noreferrer">
                <Paperclip size={14} aria-hidden /> {name}
              </a>
            );
          })}
        </div>
      )}
      <details onToggle={({ currentTarget }) => setShowsHtml(currentTarget.open)}>
        <summary>{t.dev.asHtml}</summary>
        {showsHtml && <iframe className="held-mail" title={mail.subject} src={pathOf('html')} />}
      </details>
    </>
  );
}
