import { KeyRound, ShieldOff, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { ApiToken, NewApiToken } from '../../core/api/identity.ts';
import { useAddItem, useWrite } from '../api/idempotency.ts';
import { useRead } from '../api/queries.ts';
import { formatTime } from '../format/dates.ts';
import { t } from '../messages/catalogue.ts';
import { identityWords } from '../messages/identity.ts';
import { RadioField } from '../ui/radio-field.tsx';
import { SecretDialog } from '../ui/secret-dialog.tsx';
import { Pending } from '../ui/states.tsx';
import { TaskButton } from '../ui/task-button.tsx';
import { TextField } from '../ui/text-field.tsx';

const DAYS = [7, 30, 90, 365];

function TokenRow({ token, path }: { token: ApiToken; path: string }) {
  const words = identityWords().tokens;
  const write = useWrite();
  const name = token.name ?? words.unnamed;
  return (
    <li className="row">
      <div className="grow">
        <strong>{name}</strong>
        <p className="field-help">
          {token.expiresAt ? words.until(formatTime(token.expiresAt)) : words.lasting}
        </p>
      </div>
      <TaskButton
        title={words.revoke}
        subtitle={name}
        button={{ icon: Trash2, look: 'quiet', label: words.revokeNamed(name) }}
        danger
        done={words.revoked}
        run={() => write({ method: 'DELETE', path: `${path}/${token.id}` })}
      >
        <p>{words.revokeText}</p>
      </TaskButton>
    </li>
  );
}

/** One's own, or an administrator's view of the `holder`'s. */
export function Tokens({ path, holder }: { path: string; holder?: string }) {
  const words = identityWords().tokens;
  const query = useRead<{ items: ApiToken[] }>(path);
  const [secret, setSecret] = useState<string>();
  const write = useWrite();
  const addToken = useAddItem<NewApiToken>(path);
  const items = query.data?.items ?? [];

  async function create({ name, days }: Record<string, string>) {
    const body = { name, expiresInDays: Number(days) || undefined };
    setSecret((await addToken(body)).token);
  }

  return (
    <>
      {!query.data && <Pending query={query} />}
      {query.data && items.length === 0 && <p className="muted">{words.none}</p>}
      {items.length > 0 && (
        <ul className="tokens">
          {items.map((token) => (
            <TokenRow key={token.id} token={token} path={path} />
          ))}
        </ul>
      )}
      <div className="access-actions">
        <TaskButton
          title={words.create}
          subtitle={holder}
          submitLabel={words.submit}
          button={{ icon: KeyRound }}
          run={create}
        >
          <TextField
            label={t.auth.name}
            hint={words.nameHint}
            name="name"
            maxLength={100}
            autoComplete="off"
          />
          <RadioField
            label={words.expiry}
            name="days"
            initial="90"
            options={[
              ...DAYS.map((days): [string, string] => [String(days), words.after(days)]),
              ['0', words.never],
            ]}
          />
        </TaskButton>
        {items.length > 0 && (
          <TaskButton
            title={words.revokeAll}
            subtitle={holder}
            button={{ icon: ShieldOff }}
            danger
            done={words.revokedAll}
            run={() => write({ method: 'DELETE', path })}
          >
            <p>{words.revokeAllText}</p>
          </TaskButton>
        )}
      </div>
      {secret && (
        <SecretDialog
          title={words.secret}
          subtitle={holder}
          text={words.secretText}
          secret={secret}
          onClose={() => setSecret(undefined)}
        />
      )}
    </>
  );
}
