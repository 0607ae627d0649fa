import { SearchX } from 'lucide-react';
import { lazy } from 'react';
import { Link } from 'wouter';
import { SignInPage } from '../auth/sign-in-page.tsx';
import { t } from '../messages/catalogue.ts';
import { Page } from '../ui/page.tsx';
import { Empty } from '../ui/states.tsx';
import { useApplication } from './application.ts';

const WhyMissing = lazy(() => import('../explain/why-missing.tsx'));

/** A visitor signs in at the address they came for, and then sees what is there. */
export function Missing() {
  const { me, dev } = useApplication();
  if (!me) return <SignInPage />;
  return (
    <Page title={t.states.missing}>
      <Empty icon={SearchX} title={t.states.missingTitle} text={t.states.missingText}>
        <Link className="button" href="/">
          {t.states.goHome}
        </Link>
        {dev && <WhyMissing />}
      </Empty>
    </Page>
  );
}
