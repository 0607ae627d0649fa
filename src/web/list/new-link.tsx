import { Plus } from 'lucide-react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import type { EntityView } from '../../core/api/application.ts';
import { createsRecord, screensOf } from '../../core/model/screen-kinds.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { newPath } from '../navigation/paths.ts';
import { screenPath } from '../navigation/record-paths.ts';
import { Menu } from '../ui/popover.tsx';

export function NewLink({ entity }: { entity: EntityView }) {
  const app = useApplication();
  // An outsider's page leads only to the forms that were made for them.
  const isOutside =
    app.opened?.screen.plain || app.opened?.screen.params || (app.hasOwnMenu && !app.me);
  const form =
    isOutside &&
    screensOf(app.screens, entity.name)
      .filter(createsRecord)
      .map((it) => screenPath(app, it))
      .find(Boolean);
  if (
    !entity.can.includes('create') ||
    (!form && (app.opened?.screen.plain || (isOutside && !app.me)))
  )
    return null;
  return (
    <Link className="button primary" href={form || newPath(entity.name)}>
      <Plus aria-hidden />
      {t.form.newRecord(entity.label)}
    </Link>
  );
}

/** Offers everything that this person may create. */
export function NewMenu() {
  const entities = useApplication().entities.filter((entity) => entity.can.includes('create'));
  if (entities.length < 2) return entities[0] && <NewLink entity={entities[0]} />;
  return (
    <Menu
      button={{ look: 'primary', icon: Plus, children: t.home.create }}
      actions={entities.map(({ name, label }) => ({ label, run: () => navigate(newPath(name)) }))}
    />
  );
}
