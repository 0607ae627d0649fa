import { useQuery } from '@tanstack/react-query';
import { hasCode, send } from '../api/client.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { Loading, Notice } from '../ui/states.tsx';
import { TaskForm } from '../ui/task-form.tsx';
import { TextField } from '../ui/text-field.tsx';
import { AuthCard } from './auth-card.tsx';
import { goInside, linkErrorText } from './links.ts';
import { NewPasswordField } from './new-password-field.tsx';
import { SpentLink } from './spent-link.tsx';

const ENDPOINTS = { setup: 'POST /api/setup', password: 'POST /api/password/reset' } as const;

/** Where a one-time link leads. Its token is in the fragment, which no log or referrer sees. */
export default function TokenPage({ purpose }: { purpose: keyof typeof ENDPOINTS }) {
  const token = location.hash.slice(1);
  const words = t.auth.links[purpose];
  const { error, isLoading } = useQuery({
    queryKey: ['link', token],
    queryFn: () => send(request('POST /api/password/check', { body: { token } })),
    enabled: token !== '',
    staleTime: Infinity,
  });
  if (isLoading || hasCode(error, 'UNAUTHENTICATED')) {
    return (
      <AuthCard title={words.title}>
        {isLoading ? (
          <Loading />
        ) : (
          <SpentLink renewAt={purpose === 'password' ? '/_/forgot' : undefined} />
        )}
      </AuthCard>
    );
  }
  return (
    <AuthCard title={words.title} text={words.text}>
      {token ? (
        <TaskForm
          submitLabel={words.submit}
          describe={linkErrorText}
          ifUnanswered={t.auth.passwordUnanswered}
          run={async ({ password = '', ...fields }) => {
            goInside(
              await send(request(ENDPOINTS[purpose], { body: { ...fields, password, token } })),
            );
          }}
        >
          {purpose === 'setup' && (
            <>
              <TextField label={t.auth.name} name="name" autoComplete="name" />
              <TextField label={t.auth.email} name="email" type="email" autoComplete="username" />
            </>
          )}
          <NewPasswordField label={purpose === 'setup' ? t.auth.password : undefined} />
        </TaskForm>
      ) : (
        <Notice tone="error">{t.auth.incompleteLink}</Notice>
      )}
    </AuthCard>
  );
}
