import { ChevronRight } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Link } from 'wouter';
import { applicationName, useApplication } from '../model/application.ts';

export function useDocumentTitle(title: string): void {
  const name = applicationName(useApplication());
  useEffect(() => {
    document.title = `${title} · ${name}`;
  }, [title, name]);
}

interface PageProps {
  title: string;
  parent?: { label: string; href: string };
  /** Stands in the bar in place of the title, for a page that has its own large heading. */
  crumb?: string;
  actions?: ReactNode;
  width?: 'narrow' | 'medium' | 'full';
  children: ReactNode;
}

export function Page({ title, parent, crumb, actions, width = 'medium', children }: PageProps) {
  useDocumentTitle(title);
  return (
    <div className="page">
      <header className="page-bar">
        <div className="page-trail">
          {parent && (
            <>
              <Link href={parent.href}>{parent.label}</Link>
              {crumb !== '' && <ChevronRight aria-hidden />}
            </>
          )}
          {crumb === undefined ? <h1>{title}</h1> : crumb && <span>{crumb}</span>}
        </div>
        {actions && <div className="row no-print">{actions}</div>}
      </header>
      <div className={`page-body ${width}`}>{children}</div>
    </div>
  );
}
