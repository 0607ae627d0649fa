import { Menu, Search } from 'lucide-react';
import { useEffect, useState } from 'react';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Brand } from './brand.tsx';
import { Palette } from './palette.tsx';
import { Sidebar } from './sidebar.tsx';

export default function Navigation() {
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
