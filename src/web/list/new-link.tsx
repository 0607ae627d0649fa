import { Plus } from 'lucide-react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import type { EntityView } from '../../core/api/application.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { newPath } from '../navigation/paths.ts';
import { Menu } from '../ui/popover.tsx';

export function NewLink({ entity }: { entity: EntityView }) {
  if (!entity.can.includes('create')) return null;
  return (
    <Link className="button primary" href={newPath(entity.name)}>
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
