import { Building2, Check, ChevronsUpDown } from 'lucide-react';
import { useState } from 'react';
import { navigate, usePathname } from 'wouter/use-browser-location';
import type { EntityView } from '../../core/api/application.ts';
import { switchOrganisation } from '../api/cache.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { organisationEntities, useApplication } from '../model/application.ts';
import { useDebounced } from '../ui/hooks.ts';
import { MenuItem, Popover } from '../ui/popover.tsx';
import { Failure } from '../ui/states.tsx';

const OFFERED = 12;
const RECORD_ID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/;

function Choices({ entity, choose }: { entity: EntityView; choose: (id: string) => void }) {
  const app = useApplication();
  const [search, setSearch] = useState('');
  const q = useDebounced(search.trim(), 120);
  const found = useRead(
    request('GET /api/organisations/:entity', { entity: entity.name, query: { q } }),
    { keep: true },
  );
  const all = found.data?.items ?? [];
  const items = all.slice(0, OFFERED);
  return (
    <>
      <p className="menu-title">{entity.plural}</p>
      {(all.length > OFFERED || search || q) && (
        <input
          type="search"
          className="input"
          aria-label={t.search.title}
          placeholder={t.search.title}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      {found.error && <Failure error={found.error} retry={found.refetch} />}
      {items.map(({ id, title }) => (
        <MenuItem
          key={id}
          label={title ?? ''}
          icon={id === app.organisations?.current?.id ? Check : Building2}
          run={() => choose(id)}
        />
      ))}
    </>
  );
}

/** Picks the organisation that every screen is narrowed to. */
export function OrganisationSwitch({ onChosen }: { onChosen?: () => void }) {
  const app = useApplication();
  const path = usePathname();
  const entities = organisationEntities(app);
  if (!app.organisations || entities.length === 0) return null;
  const { current, hasChoice } = app.organisations;
  if (!hasChoice && !current) return null;
  const all = t.shell.allOrganisations(entities.map(({ plural }) => plural).join(', '));
  const name = (
    <>
      <Building2 aria-hidden />
      <span className="truncate grow">{current?.title ?? all}</span>
    </>
  );
  if (!hasChoice) return <p className="organisation">{name}</p>;
  const face = (
    <>
      <span className="visually-hidden">{t.shell.switchOrganisation}: </span>
      {name}
      <ChevronsUpDown aria-hidden />
    </>
  );
  return (
    <Popover button={{ className: 'organisation', children: face }}>
      {(close) => {
        function choose(id: string) {
          close();
          onChosen?.();
          // A record on screen, or one in a filter, belongs to the organisation that is being left.
          const isLeaving = id && id !== current?.id;
          if (isLeaving && RECORD_ID.test(path)) navigate('/');
          else if (isLeaving && RECORD_ID.test(location.search)) navigate(path);
          switchOrganisation(id);
        }
        return (
          <>
            <MenuItem label={all} icon={current ? undefined : Check} run={() => choose('')} />
            <hr />
            {entities.map((entity) => (
              <Choices key={entity.name} entity={entity} choose={choose} />
            ))}
          </>
        );
      }}
    </Popover>
  );
}
