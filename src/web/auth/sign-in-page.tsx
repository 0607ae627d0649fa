import { useApplication } from '../app/application.ts';
import { DemoPeople } from '../dev/people.tsx';
import { t } from '../messages/catalogue.ts';
import { Notice } from '../ui/states.tsx';
import { AuthCard } from './auth-card.tsx';
import { SignInForm } from './sign-in-form.tsx';

export function SignInPage() {
  const { purpose, needsSetup, dev } = useApplication();
  return (
    <AuthCard title={t.auth.signIn} text={purpose.summary}>
      {dev && <DemoPeople people={dev.people} />}
      {needsSetup && !dev && <Notice tone="info">{t.auth.needsSetup}</Notice>}
      <SignInForm />
      <p className="field-help">{t.auth.forgotten}</p>
    </AuthCard>
  );
}
