import { Layers, SearchX } from 'lucide-react';
import { useState } from 'react';
import type { EntityView } from '../../core/api/application.ts';
import type { RecordList } from '../../core/api/records.ts';
import type { Screen } from '../../core/model/screen.ts';
import { BulkBar } from '../actions/bulk-bar.tsx';
import { hasCode, recordUrl } from '../api/client.ts';
import { useRead } from '../api/queries.ts';
import { pageSize, useApplication } from '../app/application.ts';
import { useQueryString } from '../app/paths.ts';
import { t } from '../messages/catalogue.ts';
import { TransferMenu } from '../transfer/transfer-menu.tsx';
import { Button } from '../ui/button.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Pending } from '../ui/states.tsx';
import { DisplayMenu, sortBy } from './display-menu.tsx';
import { FilterBar } from './filter-bar.tsx';
import { layoutOf } from './layout.ts';
import { NewLink } from './new-link.tsx';
import { RecordTable } from './record-table.tsx';
import { SaveView } from './saved-views.tsx';
import { TableFoot } from './table-foot.tsx';
import { useSelection } from './use-selection.ts';

interface TablePageProps {
  entity: EntityView;
  screen?: Screen & { kind: 'table' };
}

export function TablePage({ entity, screen }: TablePageProps) {
  const app = useApplication();
  const query = useQueryString();
  const selection = useSelection(entity, screen);
  const layout = layoutOf(entity, screen, query);
  const after = query.get('after');
  const list = useRead<RecordList>(
    recordUrl(entity.name),
    { ...selection.query, sort: layout.sort, after, limit: pageSize(app, 50) },
    { keep: true },
  );
  const [picked, setPicked] = useState<ReadonlySet<string>>(new Set());
  // What was loaded stays readable while the server is out of reach.
  const page = list.error && !hasCode(list.error, 'OFFLINE') ? undefined : list.data;
  const title = screen?.title ?? entity.plural;
  const canAct = page?.items.some((record) => record._can.some((action) => action !== 'comment'));

  function onPick(ids: string[], on: boolean) {
    setPicked(new Set(on ? [...picked, ...ids] : [...picked].filter((id) => !ids.includes(id))));
  }

  function body() {
    if (!page) return <Pending query={list} />;
    if (page.items.length > 0) {
      return (
        <>
          <div className="table-scroll" aria-busy={list.isPlaceholderData}>
            <RecordTable
              label={title}
              entity={entity}
              columns={layout.columns}
              records={page.items}
              sorting={{ sort: layout.sort, onSort: sortBy }}
              picking={canAct ? { picked, onPick } : undefined}
            />
          </div>
          <TableFoot entity={entity} selection={selection} totals={layout.totals} page={page} />
        </>
      );
    }
    return selection.narrowed || after ? (
      <Empty icon={SearchX} title={t.table.noMatches} text={t.table.noMatchesText}>
        <Button onClick={selection.clear}>{t.table.clearFilters}</Button>
      </Empty>
    ) : (
      <Empty icon={Layers} title={t.table.empty} text={entity.help ?? t.table.emptyText} />
    );
  }

  const view = { ...selection.query, sort: layout.sort };
  const actions = (
    <>
      <TransferMenu entity={entity} view={view} columns={layout.columns} />
      <NewLink entity={entity} />
    </>
  );
  return (
    <Page title={title} width="full" actions={actions}>
      <FilterBar selection={selection} quick={screen?.filters.length ? screen.filters : ['state']}>
        <SaveView />
        <DisplayMenu fields={selection.fields} layout={layout} />
      </FilterBar>
      <BulkBar
        entity={entity}
        records={page?.items.filter((record) => picked.has(record.id)) ?? []}
        onKeep={(ids) => setPicked(new Set(ids))}
      />
      {body()}
    </Page>
  );
}
