import { Unlink } from 'lucide-react';
import { lazy, Suspense, useLayoutEffect, useMemo } from 'react';
import { hasCode } from '../api/client.ts';
import { leaveLink, linkSecret } from '../api/link.ts';
import { FreshRecoveryCodes } from '../auth/fresh-recovery-codes.tsx';
import { AddingContext } from '../fields/adding.ts';
import { t } from '../messages/catalogue.ts';
import { errorText } from '../messages/faults.ts';
import { ApplicationContext, useApplication } from '../model/application.ts';
import { Shell } from '../shell/shell.tsx';
import { Button } from '../ui/button.tsx';
import { Empty, Failure, Loading } from '../ui/states.tsx';
import { Toasts } from '../ui/toasts.tsx';
import { asOnScreen, usePlace } from './place.ts';
import { Routes } from './routes.tsx';
import { useSession } from './session.ts';
import { SignInScreen } from './sign-in-screen.tsx';

const DiagnosticsOverlay = lazy(() => import('../dev/diagnostics-overlay.tsx'));

const AddRecord = lazy(() => import('../form/add-record.tsx'));

function Frame({ expired }: { expired: boolean }) {
  const app = useApplication();
  const place = usePlace();
  const { opened } = place;
  const outside = useMemo(() => ({ ...app, opened }), [app, opened]);
  const inside = useMemo(() => asOnScreen(outside), [outside]);
  return (
    <ApplicationContext value={outside}>
      <Shell expired={expired} screen={place.screen}>
        <ApplicationContext value={inside}>
          <Routes place={place} />
        </ApplicationContext>
      </Shell>
    </ApplicationContext>
  );
}

export function App() {
  const { application, expired, query } = useSession();
  const purpose = application?.purpose;

  useLayoutEffect(() => {
    if (purpose) document.documentElement.lang = purpose.locale;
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

  const { locale, timezone, times } = application.purpose;

  return (
    <ApplicationContext value={application}>
      <AddingContext value={AddRecord}>
        <Frame key={`${application.me?.id} ${locale} ${timezone} ${times}`} expired={expired} />
      </AddingContext>
      {expired && <SignInScreen expired />}
      <Suspense>{application.dev && <DiagnosticsOverlay dev={application.dev} />}</Suspense>
      <FreshRecoveryCodes />
      <Toasts />
    </ApplicationContext>
  );
}
