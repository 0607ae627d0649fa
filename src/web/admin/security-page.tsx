import { SECOND_FACTOR_POLICIES, type SecurityPolicy } from '../../core/api/identity.ts';
import { refreshData } from '../api/cache.ts';
import { hasCode, request } from '../api/client.ts';
import { useRead } from '../api/queries.ts';
import { t } from '../messages/catalogue.ts';
import { errorText } from '../messages/faults.ts';
import { identityWords } from '../messages/identity.ts';
import { Page } from '../ui/page.tsx';
import { RadioField } from '../ui/radio-field.tsx';
import { Pending } from '../ui/states.tsx';
import { TaskForm } from '../ui/task-form.tsx';
import { toast } from '../ui/toasts.tsx';

async function save(body: unknown) {
  await request('PATCH', '/security', { body });
  toast(t.form.saved);
  refreshData();
}

export default function SecurityPage() {
  const words = identityWords().policy;
  const query = useRead<SecurityPolicy>('/security');
  return (
    <Page title={t.admin.security} width="narrow">
      {query.data ? (
        <TaskForm
          submitLabel={t.common.save}
          describe={(error) => (hasCode(error, 'WRONG_STATE') ? words.ownFirst : errorText(error))}
          run={save}
        >
          <RadioField
            key={query.data.secondFactor}
            label={words.question}
            name="secondFactor"
            initial={query.data.secondFactor}
            options={SECOND_FACTOR_POLICIES.map((policy) => [policy, words.choices[policy]])}
          />
          <p className="muted">{words.text}</p>
        </TaskForm>
      ) : (
        <Pending query={query} />
      )}
    </Page>
  );
}
