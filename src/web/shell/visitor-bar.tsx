import { Link, useLocation } from 'wouter';
import { leaveLink } from '../api/link.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { Button } from '../ui/button.tsx';
import { Brand } from './brand.tsx';
import { destinations } from './destinations.ts';

export function VisitorBar() {
  const [path] = useLocation();
  const app = useApplication();
  const { screens, records, development } = destinations(app);
  const signIn = { label: t.auth.signIn, href: '/_/sign-in' };
  if (app.link) {
    return (
      <header className="visitor-bar">
        <Brand />
        <Button look="quiet" onClick={leaveLink}>
          {screens.length > 0 ? t.links.leave : t.auth.signIn}
        </Button>
      </header>
    );
  }
  return (
    <header className="visitor-bar">
      <Brand />
      <nav aria-label={t.shell.navigation}>
        {[...screens, ...records, ...development, signIn].map(({ label, href }) => (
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
    </header>
  );
}
