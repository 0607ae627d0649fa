import type { PropsWithChildren } from 'react';
import { Link } from 'wouter';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { useQueryString } from '../navigation/paths.ts';
import { Notice } from '../ui/states.tsx';
import { AuthCard } from './auth-card.tsx';
import { SignInForm } from './sign-in-form.tsx';

export function SignInPage({ children }: PropsWithChildren) {
  const { purpose, needsSetup, dev, signIn } = useApplication();
  const code = useQueryString().get('fault');
  const [, fault] = Object.entries(t.auth.companyFaults).find(([name]) => name === code) ?? [];
  return (
    <AuthCard title={t.auth.signIn} text={purpose.summary}>
      {children}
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
