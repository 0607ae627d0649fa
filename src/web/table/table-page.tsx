import { Layers, SearchX } from 'lucide-react';
import { type ComponentType, useEffect, useState } from 'react';
import type { EntityView, FieldView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { MOST_SORT_FIELDS } from '../../core/api/request-limits.ts';
import { findNamed } from '../../core/model/model.ts';
import type { Screen } from '../../core/model/screen.ts';
import { hasCode } from '../api/client.ts';
import { listRequest, useRead } from '../api/queries.ts';
import type { Query } from '../api/request.ts';
import { FilterBar } from '../list/filter-bar.tsx';
import { layoutOf } from '../list/layout.ts';
import { NewLink } from '../list/new-link.tsx';
import type { Editing } from '../list/record-row.tsx';
import { RecordTable } from '../list/record-table.tsx';
import { SaveView } from '../list/saved-views.tsx';
import { useListQuery } from '../list/use-list-query.ts';
import { t } from '../messages/catalogue.ts';
import { pageSize, useApplication } from '../model/application.ts';
import { useQueryString } from '../navigation/paths.ts';
import { Button } from '../ui/button.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Pending } from '../ui/states.tsx';
import { BulkBar } from './bulk-bar.tsx';
import { DisplayMenu, sortBy } from './display-menu.tsx';
import { GroupHeading, groupKeyOf } from './group-heading.tsx';
import { useLastPlace } from './last-place.ts';
import { SelectMatching } from './select-matching.tsx';
import { TableFoot } from './table-foot.tsx';
import { usePickedRecords } from './use-picked-records.ts';

interface TablePageProps {
  entity: EntityView;
  screen?: Screen & { kind: 'table' };
  /** More buttons for the page's bar. `view` is the table's `where`, `q` and `sort`. */
  Tools: ComponentType<{ entity: EntityView; view: Query; columns: FieldView[] }>;
}

/** Groups come first. Sorting by their own field only turns them round. */
function groupedSort(by: string, sort = ''): string {
  const keys = sort.split(',').filter(Boolean);
  const own = keys.find((key) => key.replace('-', '') === by) ?? by;
  return [own, ...keys.filter((key) => key !== own)].slice(0, MOST_SORT_FIELDS).join(',');
}

export function TablePage({ entity, screen, Tools }: TablePageProps) {
  const app = useApplication();
  const query = useQueryString();
  const listQuery = useListQuery(entity, screen);
  const layout = layoutOf(entity, screen, query);
  const after = query.get('after');
  const by = findNamed(entity.fields, screen?.groupBy ?? '');
  const view = { ...listQuery.params, sort: by ? groupedSort(by.name, layout.sort) : layout.sort };
  const list = useRead(
    listRequest(entity.name, {
      ...view,
      after,
      limit: pageSize(app, 50),
    }),
    { keep: true },
  );
  // What was loaded stays readable while the server is out of reach.
  const page = list.error && !hasCode(list.error, 'OFFLINE') ? undefined : list.data;
  const place = useLastPlace(page !== undefined);
  const picking = usePickedRecords(page?.items ?? [], place.ticked);
  useEffect(() => place.keep(picking.records));
  const [cell, onEdit] = useState<Editing['cell']>();
  const grouping = by && {
    keyOf: (record: RecordView) => groupKeyOf(record, by, app.purpose.timezone),
    headingOf: (record: RecordView) => (
      <GroupHeading
        entity={entity}
        by={by}
        record={record}
        listQuery={listQuery}
        totals={layout.totals}
      />
    ),
  };
  const isPageTicked = page?.items.every(({ id }) => picking.picked.has(id));
  const title = screen?.title ?? entity.plural;
  const canAct = page?.items.some((record) => record._can.some((action) => action !== 'comment'));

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
              picking={canAct ? picking : undefined}
              editing={canAct ? { cell, onEdit } : undefined}
              grouping={grouping}
            />
          </div>
          <TableFoot entity={entity} listQuery={listQuery} totals={layout.totals} page={page} />
        </>
      );
    }
    return listQuery.narrowed || after ? (
      <Empty icon={SearchX} title={t.table.noMatches} text={t.table.noMatchesText}>
        <Button onClick={listQuery.clear}>{t.table.clearFilters}</Button>
      </Empty>
    ) : (
      <Empty icon={Layers} title={t.table.empty} text={entity.help ?? t.table.emptyText} />
    );
  }

  const actions = (
    <>
      <Tools entity={entity} view={view} columns={layout.columns} />
      <NewLink entity={entity} />
    </>
  );
  return (
    <Page title={title} width="full" actions={actions}>
      <FilterBar listQuery={listQuery} quick={screen?.filters.length ? screen.filters : ['state']}>
        <SaveView />
        <DisplayMenu fields={listQuery.fields} layout={layout} />
      </FilterBar>
      <BulkBar
        entity={entity}
        records={picking.records}
        elsewhere={picking.elsewhere}
        onKeep={picking.keepOnly}
      >
        {isPageTicked && (after || page?.next) && (
          <SelectMatching
            entity={entity}
            view={view}
            selected={picking.records.length}
            onSelected={picking.replace}
          />
        )}
      </BulkBar>
      {body()}
    </Page>
  );
}
