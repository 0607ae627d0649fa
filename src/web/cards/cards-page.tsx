import { Layers, SearchX } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import type { EntityView } from '../../core/api/application.ts';
import type { FileInfo, RecordView } from '../../core/api/records.ts';
import type { Screen } from '../../core/model/screen.ts';
import { listRequest, usePages } from '../api/queries.ts';
import { isPicture, pictureAddress } from '../fields/file-link.tsx';
import { asList } from '../format/values.ts';
import { CardFacts } from '../list/card-facts.tsx';
import { FormLinks } from '../list/form-links.tsx';
import { newestFirst } from '../list/layout.ts';
import { NewLink } from '../list/new-link.tsx';
import { SearchBox } from '../list/search-box.tsx';
import { useListQuery } from '../list/use-list-query.ts';
import { t } from '../messages/catalogue.ts';
import { fieldsNamed, pageSize, useApplication } from '../model/application.ts';
import { recordPath } from '../navigation/record-paths.ts';
import { Page } from '../ui/page.tsx';
import { Empty, Pending, ShowMore } from '../ui/states.tsx';

/** With fewer, a search would only be in the way. */
const FEW = 6;

interface CardsPageProps {
  entity: EntityView;
  screen: Screen & { kind: 'cards' };
}

function Card({ entity, screen, record }: CardsPageProps & { record: RecordView }) {
  const picture = asList<FileInfo>(record[screen.image ?? '']).find(isPicture);
  return (
    <li className="tile-card">
      {screen.image &&
        (picture ? (
          <img src={pictureAddress(picture)} alt="" loading="lazy" />
        ) : (
          <span className="no-picture" />
        ))}
      <h2>
        <Link href={recordPath(useApplication(), entity.name, record)} dir="auto">
          {record._title}
        </Link>
      </h2>
      <CardFacts
        entity={entity}
        record={record}
        fields={fieldsNamed(entity, screen.show)}
        withProse
      />
      <div className="row">
        <FormLinks entity={entity} record={record} />
      </div>
    </li>
  );
}

export default function CardsPage({ entity, screen }: CardsPageProps) {
  const listQuery = useListQuery(entity, screen);
  const { pages, items, first } = usePages(
    listRequest(entity.name, {
      ...listQuery.params,
      sort: screen.sort ?? newestFirst(entity),
      limit: pageSize(useApplication(), 24),
    }),
  );
  // It stays once it has been used, so that it is not taken from under the person who types in it.
  const [hasSearch, setHasSearch] = useState(false);
  if (!hasSearch && (items.length > FEW || listQuery.q)) setHasSearch(true);

  return (
    <Page title={screen.title} actions={<NewLink entity={entity} />}>
      <div className="stack">
        {hasSearch && <SearchBox listQuery={listQuery} />}
        {!first && <Pending query={pages} />}
        {first && items.length === 0 && (
          <Empty
            icon={listQuery.narrowed ? SearchX : Layers}
            title={listQuery.narrowed ? t.table.noMatches : t.table.empty}
          />
        )}
        <ul className="card-grid" aria-label={screen.title}>
          {items.map((record) => (
            <Card key={record.id} entity={entity} screen={screen} record={record} />
          ))}
        </ul>
        <ShowMore pages={pages} />
      </div>
    </Page>
  );
}
