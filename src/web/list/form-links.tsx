import { Link } from 'wouter';
import { type RecordProps, useApplication } from '../model/application.ts';
import { formsAbout } from '../navigation/record-paths.ts';

/** Leads an outsider from a record to the forms about it. Staff have its related lists for that. */
export function FormLinks({ entity, record }: RecordProps) {
  const app = useApplication();
  if (app.link || (app.me && !app.opened?.screen.plain)) return null;
  return formsAbout(app, entity, record).map(({ label, href }) => (
    <Link key={href} href={href} className="button primary">
      {label}
    </Link>
  ));
}
