import { lazy, Suspense } from 'react';
import { Link } from 'wouter';
import { usePathname } from 'wouter/use-browser-location';
import type { Screen } from '../../core/model/screen.ts';
import { leaveLink } from '../api/link.ts';
import { t } from '../messages/catalogue.ts';
import { type PageApplication, useApplication } from '../model/application.ts';
import { Button } from '../ui/button.tsx';
import { Brand } from './brand.tsx';
import { destinations, homeOf } from './destinations.ts';

const AccountCorner = lazy(() => import('./account-corner.tsx'));

/** A screen that takes its look from its parameters stands for that record, and not for the application. */
const hasOwnBrand = (screen?: Screen) =>
  Boolean(screen?.params && screen.plain && (screen.logo ?? screen.color));

function linksOf(app: PageApplication, screen?: Screen): { label: string; href: string }[] {
  const { screens, records, development } = destinations(app);
  const isBranded = hasOwnBrand(screen);
  const own = screens.filter(
    (it) => (!isBranded || it.screen.params) && (!app.me || it.screen.plain),
  );
  if (app.me) {
    const startsHere =
      app.hasOwnMenu && app.screens.some(({ route, plain }) => route === '/' && plain);
    return startsHere ? own : [...own, homeOf(app)];
  }
  if (isBranded) return own;
  const signIn = { label: t.auth.signIn, href: '/_/sign-in' };
  const signUp =
    app.signIn.signUp && app.signIn.mail ? [{ label: t.auth.signUp, href: '/_/sign-up' }] : [];
  return [...own, ...records, ...(screen?.plain ? signUp : development), signIn];
}

/** Takes the place of the side bar for visitors, and on plain screens. */
export function TopBar({ screen }: { screen?: Screen }) {
  const [app, path] = [useApplication(), usePathname()];
  if (app.link) {
    return (
      <header className="visitor-bar">
        <Brand />
        <Button look="quiet" onClick={leaveLink}>
          {app.screens.length > 0 ? t.links.leave : t.auth.signIn}
        </Button>
      </header>
    );
  }
  const links = linksOf(app, screen);
  const owner = app.opened?.params[screen?.params?.[0]?.name ?? ''];
  const brand =
    owner && hasOwnBrand(screen)
      ? { title: owner._title, href: links[0]?.href ?? path }
      : undefined;
  return (
    <header className="visitor-bar">
      <Brand own={brand} />
      <nav aria-label={t.shell.navigation}>
        {links.map(({ label, href }) => (
          <Link
            key={href}
            href={href}
            className="nav-link"
            aria-current={path === href ? 'page' : undefined}
          >
            {label}
          </Link>
        ))}
      </nav>
      <Suspense>{app.me && <AccountCorner />}</Suspense>
    </header>
  );
}
