import { Link } from 'wouter';
import { useApplication } from '../app/application.ts';
import { useQueryString } from '../app/paths.ts';
import { DemoPeople } from '../dev/people.tsx';
import { t } from '../messages/catalogue.ts';
import { Notice } from '../ui/states.tsx';
import { AuthCard } from './auth-card.tsx';
import { SignInForm } from './sign-in-form.tsx';

export function SignInPage() {
  const { purpose, needsSetup, dev, signIn } = useApplication();
  const code = useQueryString().get('fault');
  const [, fault] = Object.entries(t.auth.companyFaults).find(([name]) => name === code) ?? [];
  return (
    <AuthCard title={t.auth.signIn} text={purpose.summary}>
      {dev && <DemoPeople people={dev.people} />}
      {needsSetup && !dev && <Notice tone="info">{t.auth.needsSetup}</Notice>}
      {fault && <Notice tone="error">{fault}</Notice>}
      <SignInForm />
      {signIn.mail ? (
        <div className="row spread auth-links">
          <Link href="/_/forgot">{t.auth.forgot}</Link>
          {signIn.signUp && <Link href="/_/sign-up">{t.auth.signUp}</Link>}
        </div>
      ) : (
        <p className="field-help">{t.auth.forgotten}</p>
      )}
    </AuthCard>
  );
}
