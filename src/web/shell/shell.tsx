import { CloudOff } from 'lucide-react';
import { type ReactNode, Suspense, useEffect, useLayoutEffect, useRef } from 'react';
import { useLocation } from 'wouter';
import type { Screen } from '../../core/model/screen.ts';
import { useLiveUpdates } from '../api/live.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { isFramed } from '../navigation/frame.ts';
import { Button } from '../ui/button.tsx';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { onDemand } from '../ui/on-demand.tsx';
import { Loading } from '../ui/states.tsx';
import { forgetFailure } from '../ui/toasts.tsx';
import { applyBrand } from './theme.ts';
import { TopBar } from './top-bar.tsx';

export const Navigation = onDemand(() => import('./navigation.tsx'), <div className="sidebar" />);

interface ShellProps {
  expired: boolean;
  /** The declared screen at this address, though it may not be open yet. */
  screen?: Screen;
  children: ReactNode;
}

export function Shell({ expired, screen, children }: ShellProps) {
  const { me, purpose, organisations, opened } = useApplication();
  const within = screen?.params ? undefined : organisations?.current?.id;
  const [path] = useLocation();
  const reachable = useLiveUpdates(expired, within);
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(path);
  const hasSidebar = me && !screen?.plain && !isFramed();
  const color = typeof opened?.screen.color === 'string' ? opened.screen.color : purpose.color;

  useLayoutEffect(() => applyBrand(color), [color]);

  useEffect(() => {
    if (reachable) forgetFailure('OFFLINE');
  }, [reachable]);

  // As after a page load, a new screen starts at its top for the eye and for the keyboard.
  useEffect(() => {
    if (shownPath.current === path) return;
    shownPath.current = path;
    forgetFailure();
    window.scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
  }, [path]);

  return (
    <div className={hasSidebar ? 'shell' : 'shell visitor'}>
      <Button className="skip" onClick={() => main.current?.focus()}>
        {t.shell.skip}
      </Button>
      <ErrorBoundary>
        {hasSidebar ? <Navigation /> : !isFramed() && <TopBar screen={screen} />}
      </ErrorBoundary>
      <main ref={main} tabIndex={-1}>
        <div role="status">
          {!reachable && (
            <p className="offline">
              <CloudOff aria-hidden /> {t.states.offline}
            </p>
          )}
        </div>
        <ErrorBoundary key={`${within} ${path}`}>
          <Suspense fallback={<Loading />}>{children}</Suspense>
        </ErrorBoundary>
      </main>
    </div>
  );
}
