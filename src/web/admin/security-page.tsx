import { SECOND_FACTOR_POLICIES } from '../../core/api/identity.ts';
import { refreshData } from '../api/cache.ts';
import { hasCode, send } from '../api/client.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { errorText } from '../messages/faults.ts';
import { identityWords } from '../messages/identity.ts';
import { Page } from '../ui/page.tsx';
import { RadioField } from '../ui/radio-field.tsx';
import { Pending } from '../ui/states.tsx';
import { TaskForm } from '../ui/task-form.tsx';
import { toast } from '../ui/toasts.tsx';

async function save(entries: Record<string, string>) {
  const secondFactor = SECOND_FACTOR_POLICIES.find((policy) => policy === entries.secondFactor);
  if (!secondFactor) return;
  await send(request('PATCH /api/security', { body: { secondFactor } }));
  toast(t.form.saved);
  refreshData();
}

export default function SecurityPage() {
  const words = identityWords().policy;
  const query = useRead(request('GET /api/security'));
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
