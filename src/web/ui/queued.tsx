import { Link } from 'wouter';
import type { Delivery, Timer } from '../../core/api/deliveries.ts';
import { nameInWords } from '../../core/model/names.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication, useEntity } from '../model/application.ts';
import { recordPath } from '../navigation/paths.ts';
import { Badge } from './badges.tsx';

export type Queued = Delivery | Timer;

const STATUS_COLORS = {
  pending: 'blue',
  delivered: 'green',
  failed: 'red',
  unapplied: 'orange',
  cancelled: 'gray',
  skipped: 'yellow',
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
