import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Delivery, Timer } from '../../core/api/deliveries.ts';
import type { Paged } from '../../core/api/records.ts';
import { nameInWords } from '../../core/model/names.ts';
import { refreshData } from '../api/cache.ts';
import { post } from '../api/client.ts';
import { usePages } from '../api/queries.ts';
import { useApplication, useEntity } from '../app/application.ts';
import { changeQueryString, recordPath, useQueryString } from '../app/paths.ts';
import { t } from '../messages/catalogue.ts';
import { Badge } from '../ui/badges.tsx';
import { Button } from '../ui/button.tsx';
import { Page } from '../ui/page.tsx';
import { toast, toastFailure } from '../ui/toasts.tsx';
import { PagedTable, type PagedTableProps } from './paged-table.tsx';

type Queued = Delivery | Timer;

const STATUS_COLORS = {
  pending: 'blue',
  delivered: 'green',
  failed: 'red',
  unapplied: 'orange',
  cancelled: 'gray',
  refused: 'red',
} as const;

export function StatusBadge({ status }: Pick<Queued, 'status'>) {
  return <Badge color={STATUS_COLORS[status]}>{t.admin.statuses[status]}</Badge>;
}

/** An administrator may have no right to read the record, and then sees only which one it is. */
export function QueuedRecord({ item }: { item: Queued }) {
  const app = useApplication();
  const entity = useEntity(item.entity ?? undefined);
  if (!item.entity || !item.record) return <span className="nothing" />;
  const name = `${entity?.label ?? nameInWords(item.entity)} …${item.record.slice(-6)}`;
  return entity?.can.includes('read') ? (
    <Link href={recordPath(app, item.entity, item.record)}>{name}</Link>
  ) : (
    <span title={item.record}>{name}</span>
  );
}

interface QueuePageProps<Item, List>
  extends Pick<PagedTableProps<Item>, 'title' | 'empty' | 'columns'> {
  path: string;
  /** The first is shown at the start; null stands for all. */
  statuses: (Queued['status'] | null)[];
  canRetry: (item: Item) => boolean;
  banner?: (list: List) => ReactNode;
}

export function QueuePage<Item extends Queued, List extends Paged<Item> = Paged<Item>>(
  props: QueuePageProps<Item, List>,
) {
  const { title, path, statuses, empty, canRetry } = props;
  const asked = useQueryString().get('status');
  const status = statuses.find((each) => each === asked) ?? statuses[0];
  const { pages, items, first } = usePages<List>(path, { status }, { everyMs: 3000 });
  const columns: typeof props.columns = [
    ...props.columns,
    [t.admin.record, (item) => <QueuedRecord item={item} />],
    [t.admin.status, (item) => <StatusBadge status={item.status} />],
    [t.admin.reason, (item) => item.reason && <span className="reason">{item.reason}</span>],
  ];

  async function retry(item: Item) {
    await post(`${path}/${encodeURIComponent(item.id)}/retry`);
    toast(t.admin.retried);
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
