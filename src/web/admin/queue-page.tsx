import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Arrival } from '../../core/api/arrivals.ts';
import type { Paged } from '../../core/api/records.ts';
import { refreshData } from '../api/cache.ts';
import { useWrite } from '../api/idempotency.ts';
import { usePages } from '../api/queries.ts';
import type { RouteRequest } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { changeQueryString, useQueryString } from '../navigation/paths.ts';
import { Button } from '../ui/button.tsx';
import { Page } from '../ui/page.tsx';
import { type QueueStatus, StatusBadge } from '../ui/queued.tsx';
import { toast, toastFailure } from '../ui/toasts.tsx';
import { PagedTable, type PagedTableProps } from './paged-table.tsx';

interface Queued {
  id: string;
  reason: string | null;
}

interface QueuePageProps<Item, Status, List>
  extends Pick<PagedTableProps<Item>, 'title' | 'empty' | 'columns'> {
  list: (status: Status | null) => RouteRequest<List>;
  retry: (item: Item) => RouteRequest;
  /** The first is shown at the start; null stands for all. */
  statuses: (Status | null)[];
  statusOf: (item: Item) => Status;
  /** Follows the reason. */
  details?: (item: Item) => ReactNode;
  canRetry: (item: Item) => boolean;
  banner?: (list: List) => ReactNode;
}

export function QueuePage<
  Item extends Queued,
  Status extends QueueStatus,
  List extends Paged<Item> = Paged<Item>,
>(props: QueuePageProps<Item, Status, List>) {
  const { title, statuses, empty, canRetry } = props;
  const asked = useQueryString().get('status');
  const status = statuses.find((each) => each === asked) ?? statuses[0];
  const { pages, items, first } = usePages(props.list(status ?? null), { everyMs: 3000 });
  const columns: typeof props.columns = [
    ...props.columns,
    [t.admin.status, (item) => <StatusBadge status={props.statusOf(item)} />],
    [
      t.admin.reason,
      (item) => {
        const details = props.details?.(item);
        return (
          (item.reason || details) && (
            <span className="reason">
              {item.reason}
              {details}
            </span>
          )
        );
      },
    ],
  ];

  const write = useWrite();

  async function retry(item: Item) {
    const { outcome, reason } = ((await write(props.retry(item))) ?? {}) as Partial<Arrival>;
    // An arrival is run at once, so its result is known.
    if (outcome === 'refused') toastFailure(reason);
    else toast(outcome ? t.admin.statuses[outcome] : t.admin.retried);
    refreshData();
  }

  return (
    <Page title={title} width="full">
      {first && props.banner?.(first)}
      <div className="toolbar">
        <fieldset className="segments" aria-label={t.admin.status}>
          {statuses.map((each) => (
            <Button
              key={each}
              look="quiet"
              aria-pressed={each === status}
              onClick={() => changeQueryString({ status: each })}
            >
              {each ? t.admin.statuses[each] : t.admin.all}
            </Button>
          ))}
        </fieldset>
      </div>
      <PagedTable
        title={title}
        pages={pages}
        items={items}
        empty={empty}
        columns={columns}
        action={(item) =>
          canRetry(item) && (
            <Button icon={RotateCw} onClick={() => retry(item).catch(toastFailure)}>
              {t.admin.retry}
            </Button>
          )
        }
      />
    </Page>
  );
}
