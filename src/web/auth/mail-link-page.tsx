import { useState } from 'react';
import { Link } from 'wouter';
import { ACCOUNT_MAILS_AN_HOUR } from '../../core/api/identity.ts';
import { useWrite } from '../api/idempotency.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { errorText, faultsOf } from '../messages/faults.ts';
import { identityWords } from '../messages/identity.ts';
import { Notice } from '../ui/states.tsx';
import { TaskForm } from '../ui/task-form.tsx';
import { TextField } from '../ui/text-field.tsx';
import { AuthCard } from './auth-card.tsx';

const ENDPOINTS = { reset: 'POST /api/password/forgot', signUp: 'POST /api/sign-up' } as const;

export default function MailLinkPage({ purpose }: { purpose: keyof typeof ENDPOINTS }) {
  const [sentTo, setSentTo] = useState<string>();
  const write = useWrite();
  const words = identityWords().mail;
  return (
    <AuthCard title={words[purpose].title} text={words[purpose].text}>
      {sentTo ? (
        <Notice tone="info">
          {words[purpose].sent(sentTo)} {words.limit(ACCOUNT_MAILS_AN_HOUR)}
        </Notice>
      ) : (
        <TaskForm
          submitLabel={words.send}
          describe={(error) =>
            faultsOf(error)[0]?.code === 'NOT_AN_OPTION' ? words.closed : errorText(error)
          }
          run={({ email = '' }) =>
            write(request(ENDPOINTS[purpose], { body: { email } })).then(() => setSentTo(email))
          }
        >
          <TextField label={t.auth.email} name="email" type="email" autoComplete="username" />
        </TaskForm>
      )}
      <div className="auth-links">
        <Link href="/_/sign-in">{words.back}</Link>
      </div>
    </AuthCard>
  );
}
