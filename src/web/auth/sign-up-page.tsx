import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useLocationProperty } from 'wouter/use-browser-location';
import type { SignUpOffer } from '../../core/api/identity.ts';
import { ApiError, hasCode, send } from '../api/client.ts';
import { request } from '../api/request.ts';
import { type Edits, payloadOf, unparsedFaults } from '../form/edits.ts';
import { t } from '../messages/catalogue.ts';
import { identityWords } from '../messages/identity.ts';
import { RadioField } from '../ui/radio-field.tsx';
import { Pending } from '../ui/states.tsx';
import { TaskForm } from '../ui/task-form.tsx';
import { TextField } from '../ui/text-field.tsx';
import { AuthCard } from './auth-card.tsx';
import { goInside, linkErrorText } from './links.ts';
import MailLinkPage from './mail-link-page.tsx';
import { NewPasswordField } from './new-password-field.tsx';
import { SignUpField } from './sign-up-field.tsx';
import { SpentLink } from './spent-link.tsx';

export default function SignUpPage() {
  const token = useLocationProperty(() => location.hash.slice(1));
  return token ? <Completion token={token} /> : <MailLinkPage purpose="signUp" />;
}

function Completion({ token }: { token: string }) {
  const link = useQuery({
    queryKey: ['sign-up', token],
    queryFn: () => send(request('POST /api/sign-up/offer', { body: { token } })),
  });
  const offer = link.data;
  return (
    <AuthCard title={identityWords().signUp.title}>
      {!offer &&
        (hasCode(link.error, 'UNAUTHENTICATED') ? (
          <SpentLink renewAt="/_/sign-up" />
        ) : (
          <Pending query={link} />
        ))}
      {offer && <CompletionForm token={token} offer={offer} />}
    </AuthCard>
  );
}

function CompletionForm({ token, offer }: { token: string; offer: SignUpOffer }) {
  const words = identityWords().signUp;
  const [role, setRole] = useState(offer.roles.length > 1 ? undefined : offer.roles[0]?.name);
  const [edits, setEdits] = useState<Edits>({});
  const fields = offer.roles.find(({ name }) => name === role)?.fields ?? [];
  async function complete({ name = '', password = '' }: Record<string, string>) {
    const unparsed = unparsedFaults(fields, edits).map((fault) => ({
      ...fault,
      message: `${fields.find(({ name }) => name === fault.field)?.label}: ${fault.message}`,
    }));
    if (unparsed.length > 0) throw new ApiError(422, 'INVALID', unparsed);
    const values = payloadOf(fields, edits, new Set());
    const body = { name, password, role, values, token };
    goInside(await send(request('POST /api/sign-up/complete', { body })), offer.next);
  }
  return (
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
          onChange={setRole}
        />
      )}
      {fields.map((field) => (
        <SignUpField
          key={field.name}
          field={field}
          value={edits[field.name] ?? null}
          onChange={(value) => setEdits((others) => ({ ...others, [field.name]: value }))}
        />
      ))}
      <NewPasswordField label={t.auth.password} />
    </TaskForm>
  );
}
