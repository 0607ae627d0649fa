import { ArrowLeftRight } from 'lucide-react';
import type { Me } from '../../core/api/application.ts';
import { nameInWords } from '../../core/model/names.ts';
import { t } from '../messages/catalogue.ts';
import { Avatar } from '../ui/badges.tsx';
import { Menu } from '../ui/popover.tsx';
import { become } from './become.ts';

function rolesOf({ roles, memberRoles = [] }: Me): string {
  return [...roles, ...memberRoles]
    .filter((role) => role !== 'public')
    .map(nameInWords)
    .join(', ');
}

export function PersonSwitch({ people }: { people: Me[] }) {
  return (
    <Menu
      placement="top-start"
      button={{ look: 'quiet', icon: ArrowLeftRight, label: t.dev.switchPerson }}
      actions={people.map((person) => ({
        label: person.name,
        hint: rolesOf(person),
        run: () => become(person),
      }))}
    />
  );
}

export function DemoPeople({ people }: { people: Me[] }) {
  if (people.length === 0) return null;
  return (
    <div className="demo-people framed">
      <p className="menu-title">{t.dev.continueAs}</p>
      {people.map((person) => (
        <button key={person.id} type="button" className="menu-item" onClick={() => become(person)}>
          <Avatar name={person.name} />
          <span className="grow">{person.name}</span>{' '}
          <span className="muted">{rolesOf(person)}</span>
        </button>
      ))}
    </div>
  );
}
