import { refreshApplication, refreshData } from '../api/cache.ts';
import { hasCode, post } from '../api/client.ts';
import { t } from '../messages/catalogue.ts';
import { errorText } from '../messages/faults.ts';
import { TaskForm } from '../ui/task-form.tsx';
import { TextField } from '../ui/text-field.tsx';

export function SignInForm({ email }: { email?: string }) {
  return (
    <TaskForm
      submitLabel={t.auth.signIn}
      describe={(error) => (hasCode(error, 'UNAUTHENTICATED') ? t.auth.wrong : errorText(error))}
      run={async (entries) => {
        await post('/session', entries);
        await refreshApplication();
        refreshData();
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
  );
}
