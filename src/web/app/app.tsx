import { lazy, Suspense, useLayoutEffect } from 'react';
import { ExpiredSignIn } from '../auth/expired-sign-in.tsx';
import { FreshRecoveryCodes } from '../auth/fresh-recovery-codes.tsx';
import { setRegion } from '../format/region.ts';
import { chooseLanguage } from '../messages/catalogue.ts';
import { Shell } from '../shell/shell.tsx';
import { applyBrand } from '../shell/theme.ts';
import { Failure, Loading } from '../ui/states.tsx';
import { Toasts } from '../ui/toasts.tsx';
import { ApplicationContext } from './application.ts';
import { Routes } from './routes.tsx';
import { useSession } from './session.ts';

const DiagnosticsOverlay = lazy(() => import('../dev/diagnostics-overlay.tsx'));

export function App() {
  const { application, expired, query } = useSession();
  const purpose = application?.purpose;

  useLayoutEffect(() => {
    if (!purpose) return;
    document.documentElement.lang = purpose.locale;
    applyBrand(purpose.color);
  }, [purpose]);

  if (!application) {
    return (
      <main className="boot">
        {query.error ? <Failure error={query.error} retry={query.refetch} /> : <Loading />}
      </main>
    );
  }

  const { locale, timezone } = application.purpose;
  setRegion(locale, timezone);
  chooseLanguage(locale);

  return (
    <ApplicationContext value={application}>
      <Shell key={`${application.me?.id} ${locale} ${timezone}`} expired={expired}>
        <Routes />
      </Shell>
      {expired && <ExpiredSignIn />}
      <Suspense>{application.dev && <DiagnosticsOverlay dev={application.dev} />}</Suspense>
      <FreshRecoveryCodes />
      <Toasts />
    </ApplicationContext>
  );
}
