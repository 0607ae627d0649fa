import { SearchX } from 'lucide-react';
import { Link } from 'wouter';
import { SignInPage } from '../auth/sign-in-page.tsx';
import { t } from '../messages/catalogue.ts';
import { Page } from '../ui/page.tsx';
import { Empty } from '../ui/states.tsx';
import { useApplication } from './application.ts';

/** A visitor signs in at the address they came for, and then sees what is there. */
export function Missing() {
  if (!useApplication().me) return <SignInPage />;
  return (
    <Page title={t.states.missing}>
      <Empty icon={SearchX} title={t.states.missingTitle} text={t.states.missingText}>
        <Link className="button" href="/">
          {t.states.goHome}
        </Link>
      </Empty>
    </Page>
  );
}
