import { Link, useLocation } from 'wouter';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { Brand } from './brand.tsx';
import { destinations } from './destinations.ts';

export function VisitorBar() {
  const [path] = useLocation();
  const { screens, records, development } = destinations(useApplication());
  const signIn = { label: t.auth.signIn, href: '/_/sign-in' };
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
