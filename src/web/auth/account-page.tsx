import { RotateCw, ShieldCheck, ShieldOff } from 'lucide-react';
import { useState } from 'react';
import type { Access } from '../../core/api/identity.ts';
import { refreshSignIn } from '../api/cache.ts';
import { send } from '../api/client.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { identityWords } from '../messages/identity.ts';
import { Badge } from '../ui/badges.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Page } from '../ui/page.tsx';
import { Pending } from '../ui/states.tsx';
import { TaskButton } from '../ui/task-button.tsx';
import { TextField } from '../ui/text-field.tsx';
import { CodeField } from './code-field.tsx';
import { EnrolmentForm } from './enrolment-form.tsx';
import { showRecoveryCodes } from './fresh-recovery-codes.tsx';
import { Tokens } from './tokens.tsx';

function SetUp({ hasPassword }: { hasPassword: boolean }) {
  const words = identityWords().factor;
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={ShieldCheck} onClick={() => setOpen(true)}>
        {words.setUp}
      </Button>
      {open && (
        <Dialog title={words.setUp} onClose={() => setOpen(false)}>
          <EnrolmentForm onDone={() => setOpen(false)}>
            <p>{words.text}</p>
            {hasPassword && (
              <TextField
                label={t.auth.currentPassword}
                name="current"
                type="password"
                autoComplete="current-password"
              />
            )}
          </EnrolmentForm>
        </Dialog>
      )}
    </>
  );
}

function SecondFactor({ access }: { access: Access }) {
  const words = identityWords().factor;
  const { secondFactor, secondFactorRequired } = access;
  return (
    <>
      <div className="row">
        <Badge color={secondFactor ? 'green' : 'gray'}>{secondFactor ? words.on : words.off}</Badge>
        {secondFactorRequired && <Badge color="blue">{words.required}</Badge>}
        {secondFactor && words.codesLeft(access.recoveryCodesLeft)}
      </div>
      <div className="access-actions">
        {secondFactor ? (
          <TaskButton
            title={words.renew}
            ifUnanswered={words.renewUnanswered}
            button={{ icon: RotateCw }}
            run={({ code = '' }) =>
              send(request('POST /api/me/recovery-codes', { body: { code } })).then(
                showRecoveryCodes,
              )
            }
          >
            <p>{words.renewText}</p>
            <CodeField />
          </TaskButton>
        ) : (
          <SetUp hasPassword={access.password} />
        )}
        {secondFactor && !secondFactorRequired && (
          <TaskButton
            title={words.remove}
            ifUnanswered={words.removeUnanswered}
            button={{ icon: ShieldOff }}
            danger
            done={words.removed}
            run={({ code = '' }) =>
              send(request('POST /api/me/second-factor/remove', { body: { code } })).then(
                refreshSignIn,
              )
            }
          >
            <CodeField />
          </TaskButton>
        )}
      </div>
    </>
  );
}

export default function AccountPage() {
  const { factor, tokens } = identityWords();
  const query = useRead(request('GET /api/me/access'));
  return (
    <Page title={t.auth.account} width="narrow">
      <section className="setting">
        <h2>{factor.title}</h2>
        <p className="muted">{factor.text}</p>
        {query.data ? <SecondFactor access={query.data} /> : <Pending query={query} />}
      </section>
      <section className="setting">
        <h2>{tokens.title}</h2>
        <p className="muted">{tokens.text}</p>
        <Tokens />
      </section>
    </Page>
  );
}
