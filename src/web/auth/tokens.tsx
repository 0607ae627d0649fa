import { KeyRound, ShieldOff, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { ApiToken } from '../../core/api/identity.ts';
import type { BodyOf } from '../../core/api/routes.ts';
import { useAddItem, useWrite } from '../api/idempotency.ts';
import { useRead } from '../api/queries.ts';
import { type RouteRequest, request } from '../api/request.ts';
import { formatTime } from '../format/dates.ts';
import { t } from '../messages/catalogue.ts';
import { identityWords } from '../messages/identity.ts';
import { RadioField } from '../ui/radio-field.tsx';
import { SecretDialog } from '../ui/secret-dialog.tsx';
import { Pending } from '../ui/states.tsx';
import { TaskButton } from '../ui/task-button.tsx';
import { TextField } from '../ui/text-field.tsx';

const DAYS = [7, 30, 90, 365];

/** The requests about the tokens of the person with this id, or without one about one's own. */
function requestsFor(id: string | undefined) {
  return {
    list: id ? request('GET /api/people/:id/tokens', { id }) : request('GET /api/me/tokens'),
    issue: (body: BodyOf<'POST /api/me/tokens'>) =>
      id
        ? request('POST /api/people/:id/tokens', { id, body })
        : request('POST /api/me/tokens', { body }),
    revoke: (token: string) =>
      id
        ? request('DELETE /api/people/:id/tokens/:token', { id, token })
        : request('DELETE /api/me/tokens/:token', { token }),
    revokeAll: id
      ? request('DELETE /api/people/:id/tokens', { id })
      : request('DELETE /api/me/tokens'),
  };
}

function TokenRow({ token, revoke }: { token: ApiToken; revoke: RouteRequest }) {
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
        run={() => write(revoke)}
      >
        <p>{words.revokeText}</p>
      </TaskButton>
    </li>
  );
}

/** One's own, or an administrator's view of the `holder`'s. */
export function Tokens({ id, holder }: { id?: string; holder?: string }) {
  const requests = requestsFor(id);
  const words = identityWords().tokens;
  const query = useRead(requests.list);
  const [secret, setSecret] = useState<string>();
  const write = useWrite();
  const addToken = useAddItem(requests.revoke);
  const items = query.data?.items ?? [];

  async function create({ name, days }: Record<string, string>) {
    const body = { name, expiresInDays: Number(days) || undefined };
    setSecret((await addToken(requests.issue(body))).token);
  }

  return (
    <>
      {!query.data && <Pending query={query} />}
      {query.data && items.length === 0 && <p className="muted">{words.none}</p>}
      {items.length > 0 && (
        <ul className="tokens">
          {items.map((token) => (
            <TokenRow key={token.id} token={token} revoke={requests.revoke(token.id)} />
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
            run={() => write(requests.revokeAll)}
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
