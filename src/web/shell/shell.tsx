import { CloudOff, Menu, Search } from 'lucide-react';
import { type ReactNode, Suspense, useEffect, useRef, useState } from 'react';
import { useLocation } from 'wouter';
import { useLiveUpdates } from '../api/live.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { Loading } from '../ui/states.tsx';
import { Brand } from './brand.tsx';
import { Palette } from './palette.tsx';
import { Sidebar } from './sidebar.tsx';
import { VisitorBar } from './visitor-bar.tsx';

export function Shell({ expired, children }: { expired: boolean; children: ReactNode }) {
  const { me, organisations } = useApplication();
  const within = organisations?.current?.id;
  const [path] = useLocation();
  const reachable = useLiveUpdates(expired, within);
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(path);

  // As after a page load, a new screen starts at its top for the eye and for the keyboard.
  useEffect(() => {
    if (shownPath.current === path) return;
    shownPath.current = path;
    window.scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
  }, [path]);

  return (
    <div className={me ? 'shell' : 'shell visitor'}>
      <Button className="skip" onClick={() => main.current?.focus()}>
        {t.shell.skip}
      </Button>
      {me ? <Navigation /> : <VisitorBar />}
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

function Navigation() {
  const { organisations } = useApplication();
  const [open, setOpen] = useState<'palette' | 'drawer' | null>(null);
  const close = () => setOpen(null);
  const search = () => setOpen('palette');

  useEffect(() => {
    function togglePalette(event: KeyboardEvent) {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== 'k') return;
      event.preventDefault();
      setOpen((current) => (current === 'palette' ? null : 'palette'));
    }
    window.addEventListener('keydown', togglePalette);
    return () => window.removeEventListener('keydown', togglePalette);
  }, []);

  return (
    <>
      <header className="phone-bar">
        <Button look="quiet" icon={Menu} label={t.shell.menu} onClick={() => setOpen('drawer')} />
        <Brand title={organisations?.hasChoice ? organisations.current?.title : undefined} />
        <Button look="quiet" icon={Search} label={t.search.title} onClick={search} />
      </header>
      <Sidebar onSearch={search} />
      {open === 'drawer' && (
        <Dialog kind="drawer" title={t.shell.menu} onClose={close}>
          <Sidebar onSearch={search} onClose={close} />
        </Dialog>
      )}
      {open === 'palette' && <Palette onClose={close} />}
    </>
  );
}
