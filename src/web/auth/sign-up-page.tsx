import { useQuery } from '@tanstack/react-query';
import { useLocationProperty } from 'wouter/use-browser-location';
import { send } from '../api/client.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { identityWords } from '../messages/identity.ts';
import { RadioField } from '../ui/radio-field.tsx';
import { Loading, Notice } from '../ui/states.tsx';
import { TaskForm } from '../ui/task-form.tsx';
import { TextField } from '../ui/text-field.tsx';
import { AuthCard } from './auth-card.tsx';
import { goInside, linkErrorText } from './links.ts';
import MailLinkPage from './mail-link-page.tsx';
import { NewPasswordField } from './new-password-field.tsx';

export default function SignUpPage() {
  const token = useLocationProperty(() => location.hash.slice(1));
  return token ? <Completion token={token} /> : <MailLinkPage purpose="signUp" />;
}

function Completion({ token }: { token: string }) {
  const words = identityWords().signUp;
  const { data: offer, error } = useQuery({
    queryKey: ['sign-up', token],
    queryFn: () => send(request('POST /api/sign-up/offer', { body: { token } })),
  });
  const complete = async ({ name = '', password = '', role }: Record<string, string>) =>
    goInside(
      await send(request('POST /api/sign-up/complete', { body: { name, password, role, token } })),
    );
  return (
    <AuthCard title={words.title}>
      {!offer && (error ? <Notice tone="error">{linkErrorText(error)}</Notice> : <Loading />)}
      {offer && (
        <TaskForm
          submitLabel={words.submit}
          describe={linkErrorText}
          ifUnanswered={t.auth.passwordUnanswered}
          run={complete}
        >
          <TextField label={t.auth.email} value={offer.email} autoComplete="username" readOnly />
          <TextField label={t.auth.name} name="name" autoComplete="name" />
          {offer.roles.length > 1 && (
            <RadioField
              label={words.role}
              name="role"
              options={offer.roles.map(({ name, label }) => [name, label])}
            />
          )}
          <NewPasswordField label={t.auth.password} />
        </TaskForm>
      )}
    </AuthCard>
  );
}
