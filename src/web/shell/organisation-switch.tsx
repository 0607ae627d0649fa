import { Building2, Check, ChevronsUpDown } from 'lucide-react';
import { useState } from 'react';
import { navigate, usePathname } from 'wouter/use-browser-location';
import type { EntityView } from '../../core/api/application.ts';
import { switchOrganisation } from '../api/cache.ts';
import { listRequest, useRead } from '../api/queries.ts';
import { t } from '../messages/catalogue.ts';
import { organisationEntities, pageSize, useApplication } from '../model/application.ts';
import { useDebounced } from '../ui/hooks.ts';
import { MenuItem, Popover } from '../ui/popover.tsx';
import { Failure } from '../ui/states.tsx';

const OFFERED = 12;
const RECORD_ID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/;

function Choices({ entity, choose }: { entity: EntityView; choose: (id: string) => void }) {
  const app = useApplication();
  const [search, setSearch] = useState('');
  const q = useDebounced(search.trim(), 120);
  const found = useRead(listRequest(entity.name, { q, limit: pageSize(app, OFFERED) }), {
    keep: true,
  });
  const items = found.data?.items.toSorted((a, b) => a._title.localeCompare(b._title)) ?? [];
  return (
    <>
      <p className="menu-title">{entity.plural}</p>
      {(found.data?.next || search || q) && (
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
      {items.map(({ id, _title }) => (
        <MenuItem
          key={id}
          label={_title}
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
