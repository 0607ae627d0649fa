import { Link } from 'wouter';
import { applicationName, useApplication } from '../model/application.ts';

export function Brand({ title }: { title?: string }) {
  const name = applicationName(useApplication());
  return (
    <Link href="/" className="brand">
      <span className="brand-mark" aria-hidden data-initial={[...name][0]} />
      <span className="truncate">{title ?? name}</span>
    </Link>
  );
}
