import { Building2 } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import type { SecondStep } from '../../core/api/identity.ts';
import { refreshSignIn } from '../api/cache.ts';
import { hasCode, send } from '../api/client.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { errorText } from '../messages/faults.ts';
import { useApplication } from '../model/application.ts';
import { pathAfterSignIn } from '../navigation/paths.ts';
import { Loading } from '../ui/states.tsx';
import { TaskForm } from '../ui/task-form.tsx';
import { TextField } from '../ui/text-field.tsx';

const SecondStepForm = lazy(() => import('./second-step-form.tsx'));

export function SignInForm({ email }: { email?: string }) {
  const { company } = useApplication().signIn;
  const [step, setStep] = useState<SecondStep['step']>();
  if (step) {
    return (
      <Suspense fallback={<Loading />}>
        <SecondStepForm step={step} onStartOver={() => setStep(undefined)} />
      </Suspense>
    );
  }
  return (
    <>
      {company && (
        <a
          className="button"
          href={request('GET /api/oidc/start', { query: { next: pathAfterSignIn() } }).path}
        >
          <Building2 aria-hidden /> {t.auth.withCompany(company)}
        </a>
      )}
      <TaskForm
        submitLabel={t.auth.signIn}
        describe={(error) => (hasCode(error, 'UNAUTHENTICATED') ? t.auth.wrong : errorText(error))}
        run={async ({ email = '', password = '' }) => {
          const answer = await send(request('POST /api/session', { body: { email, password } }));
          if ('step' in answer) setStep(answer.step);
          else await refreshSignIn();
        }}
      >
        <TextField
          label={t.auth.email}
          name="email"
          type="email"
          autoComplete="username"
          defaultValue={email}
        />
        <TextField
          label={t.auth.password}
          name="password"
          type="password"
          autoComplete="current-password"
        />
      </TaskForm>
    </>
  );
}
