import { Bookmark, Search, X } from 'lucide-react';
import { Link } from 'wouter';
import { usePathname, useSearch } from 'wouter/use-browser-location';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { useSavedViews } from '../list/saved-views.tsx';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { Button } from '../ui/button.tsx';
import AccountCorner from './account-corner.tsx';
import { Brand } from './brand.tsx';
import { type Destination, destinations } from './destinations.ts';
import { OrganisationSwitch } from './organisation-switch.tsx';

export function Sidebar({ onSearch, onClose }: { onSearch: () => void; onClose?: () => void }) {
  const app = useApplication();
  const path = usePathname();
  const address = path + useSearch();
  const unread = useRead(request('GET /api/inbox')).data?.unread ?? 0;
  const views = useSavedViews().map(({ name, url }) => ({
    label: name,
    href: url,
    icon: Bookmark,
  }));
  const places = destinations(app);
  const menus = [
    ...new Set([undefined, ...places.screens.map(({ screen }) => screen.menu || undefined)]),
  ];
  const inView = views.some((view) => view.href === address);
  const isCurrent = (href: string) => href === (inView ? address : path);

  const group = (title: string | null, links: Destination[]) =>
    links.length > 0 && (
      <div key={title} className="nav-group">
        {title && <p className="nav-title">{title}</p>}
        <ul aria-label={title ?? undefined}>
          {links.map(({ label, href, icon: Icon }) => (
            <li key={`${href} ${label}`}>
              <Link
                href={href}
                className="nav-link"
                aria-current={isCurrent(href) ? 'page' : undefined}
                onClick={onClose}
              >
                <Icon aria-hidden />
                <span className="truncate grow">{label}</span>
                {href === '/_/inbox' && unread > 0 && (
                  <span className="unread-count">
                    {unread}
                    <span className="visually-hidden"> {t.inbox.unread}</span>
                  </span>
                )}
              </Link>
            </li>
          ))}
        </ul>
      </div>
    );

  return (
    <nav className="sidebar" aria-label={t.shell.navigation}>
      <div className="row spread">
        <Brand />
        {onClose && <Button look="quiet" icon={X} label={t.common.close} onClick={onClose} />}
      </div>
      {!app.opened?.screen.params && <OrganisationSwitch onChosen={onClose} />}
      <Button className="search-button" icon={Search} onClick={onSearch}>
        <span className="grow">{t.search.title}</span>
        <kbd aria-hidden>{/Mac/.test(navigator.platform) ? '⌘K' : t.search.shortcut}</kbd>
      </Button>
      <div className="nav-groups">
        {group(null, places.own)}
        {menus.map((menu) =>
          group(
            menu ?? null,
            places.screens.filter(({ screen }) => screen.menu === menu),
          ),
        )}
        {group(t.shell.savedViews, views)}
        {group(t.shell.records, places.records)}
        {group(t.shell.administration, places.administration)}
        {group(t.shell.development, places.development)}
      </div>
      <AccountCorner />
    </nav>
  );
}
