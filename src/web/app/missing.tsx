import { SearchX } from 'lucide-react';
import { lazy } from 'react';
import { Link } from 'wouter';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { Page } from '../ui/page.tsx';
import { Empty } from '../ui/states.tsx';
import { UnsavedText } from '../ui/unsaved-text.tsx';
import { SignInScreen } from './sign-in-screen.tsx';

const WhyMissing = lazy(() => import('../explain/why-missing.tsx'));

/** A visitor signs in at the address they came for, and then sees what is there. */
export function Missing() {
  const { me, link, dev } = useApplication();
  if (!me && !link)
    return (
      <>
        <UnsavedText />
        <SignInScreen />
      </>
    );
  return (
    <Page title={t.states.missing}>
      <Empty icon={SearchX} title={t.states.missingTitle} text={t.states.missingText}>
        <Link className="button" href="/">
          {t.states.goHome}
        </Link>
        {dev && <WhyMissing />}
      </Empty>
      <UnsavedText />
    </Page>
  );
}
