import type { ReactNode } from 'react';
import { useDocumentTitle } from '../ui/page.tsx';

export function AuthCard(props: { title: string; text?: string; children: ReactNode }) {
  useDocumentTitle(props.title);
  return (
    <div className="auth-card stack">
      <header>
        <h1>{props.title}</h1>
        {props.text && <p className="muted">{props.text}</p>}
      </header>
      {props.children}
    </div>
  );
}
