import { KeyRound, Link2, ShieldOff } from 'lucide-react';
import { useState } from 'react';
import type { PasswordLink } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { post, request } from '../api/client.ts';
import { t } from '../messages/catalogue.ts';
import { Button } from '../ui/button.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { TaskForm } from '../ui/task-form.tsx';
import { toast, toastFailure } from '../ui/toasts.tsx';

export default function AccessPanel({ person }: { person: RecordView }) {
  const [secret, setSecret] = useState<{ kind: 'link' | 'token'; value: string } | null>(null);
  const [revoking, setRevoking] = useState(false);
  const url = `/people/${person.id}`;

  async function makeLink() {
    const link = await post<PasswordLink>(`${url}/password-link`);
    setSecret({ kind: 'link', value: new URL(link.url, location.href).href });
  }

  async function makeToken() {
    setSecret({ kind: 'token', value: (await post<{ token: string }>(`${url}/tokens`)).token });
  }

  async function revoke() {
    await request('DELETE', `${url}/tokens`);
    setRevoking(false);
    toast(t.admin.revoked);
  }

  return (
    <section className="no-print">
      <h2>{t.admin.access}</h2>
      <p className="muted">{t.admin.accessText}</p>
      <div className="access-actions">
        <Button icon={Link2} onClick={() => makeLink().catch(toastFailure)}>
          {t.admin.makeLink}
        </Button>
        <Button icon={KeyRound} onClick={() => makeToken().catch(toastFailure)}>
          {t.admin.makeToken}
        </Button>
        <Button icon={ShieldOff} onClick={() => setRevoking(true)}>
          {t.admin.revoke}
        </Button>
      </div>
      {secret && (
        <Dialog
          title={t.admin.secrets[secret.kind].title}
          subtitle={person._title}
          onClose={() => setSecret(null)}
        >
          <div className="stack">
            <p>{t.admin.secrets[secret.kind].text}</p>
            <div className="row">
              <input
                className="input grow"
                readOnly
                aria-label={t.admin.secrets[secret.kind].title}
                value={secret.value}
                onFocus={({ target }) => target.select()}
              />
              <CopyButton text={secret.value} />
            </div>
          </div>
        </Dialog>
      )}
      {revoking && (
        <Dialog title={t.admin.revoke} subtitle={person._title} onClose={() => setRevoking(false)}>
          <TaskForm
            submitLabel={t.admin.revoke}
            danger
            run={revoke}
            onCancel={() => setRevoking(false)}
          >
            <p>{t.admin.revokeText}</p>
          </TaskForm>
        </Dialog>
      )}
    </section>
  );
}
