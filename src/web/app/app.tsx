import { Unlink } from 'lucide-react';
import { lazy, Suspense, useLayoutEffect } from 'react';
import { hasCode } from '../api/client.ts';
import { leaveLink, linkSecret } from '../api/link.ts';
import { FreshRecoveryCodes } from '../auth/fresh-recovery-codes.tsx';
import { t } from '../messages/catalogue.ts';
import { errorText } from '../messages/faults.ts';
import { ApplicationContext } from '../model/application.ts';
import { Shell } from '../shell/shell.tsx';
import { applyBrand } from '../shell/theme.ts';
import { Button } from '../ui/button.tsx';
import { Empty, Failure, Loading } from '../ui/states.tsx';
import { Toasts } from '../ui/toasts.tsx';
import { Routes } from './routes.tsx';
import { useSession } from './session.ts';
import { SignInScreen } from './sign-in-screen.tsx';

const DiagnosticsOverlay = lazy(() => import('../dev/diagnostics-overlay.tsx'));

export function App() {
  const { application, expired, query } = useSession();
  const purpose = application?.purpose;

  useLayoutEffect(() => {
    if (!purpose) return;
    document.documentElement.lang = purpose.locale;
    applyBrand(purpose.color);
  }, [purpose]);

  if (linkSecret && hasCode(query.error, 'UNAUTHENTICATED')) {
    return (
      <main className="boot">
        <Empty icon={Unlink} title={t.links.ended} text={errorText(query.error)}>
          <Button onClick={leaveLink}>{t.links.leave}</Button>
        </Empty>
      </main>
    );
  }

  if (!application) {
    return (
      <main className="boot">
        {query.error ? <Failure error={query.error} retry={query.refetch} /> : <Loading />}
      </main>
    );
  }

  const { locale, timezone } = application.purpose;

  return (
    <ApplicationContext value={application}>
      <Shell key={`${application.me?.id} ${locale} ${timezone}`} expired={expired}>
        <Routes />
      </Shell>
      {expired && <SignInScreen expired />}
      <Suspense>{application.dev && <DiagnosticsOverlay dev={application.dev} />}</Suspense>
      <FreshRecoveryCodes />
      <Toasts />
    </ApplicationContext>
  );
}
