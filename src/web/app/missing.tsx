import { SearchX } from 'lucide-react';
import { lazy } from 'react';
import { Link } from 'wouter';
import { withQuery } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { Page } from '../ui/page.tsx';
import { Empty } from '../ui/states.tsx';
import { UnsavedText } from '../ui/unsaved-text.tsx';
import { SignInScreen } from './sign-in-screen.tsx';

const WhyMissing = lazy(() => import('../explain/why-missing.tsx'));

/**
 * A visitor signs in at the address they came for, and then sees what is there. On a public screen
 * the likelier cause is a wrong address, so they are told that first.
 */
export function Missing({ isPublic }: { isPublic?: boolean }) {
  const { me, link, dev } = useApplication();
  if (!me && !link && !isPublic)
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
        {!me && !link && (
          <Link className="button" href={withQuery('/_/sign-in', { next: location.pathname })}>
            {t.auth.signIn}
          </Link>
        )}
        {dev && !isPublic && <WhyMissing />}
      </Empty>
      <UnsavedText />
    </Page>
  );
}
