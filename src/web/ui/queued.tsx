import { Link } from 'wouter';
import type { ArrivalOutcome } from '../../core/api/arrivals.ts';
import type { Delivery, Timer } from '../../core/api/deliveries.ts';
import { nameInWords } from '../../core/model/names.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication, useEntity } from '../model/application.ts';
import { recordPath } from '../navigation/record-paths.ts';
import { Badge } from './badges.tsx';

export type QueueStatus = Delivery['status'] | Timer['status'] | ArrivalOutcome;

const STATUS_COLORS = {
  pending: 'blue',
  delivered: 'green',
  failed: 'red',
  unapplied: 'orange',
  cancelled: 'gray',
  skipped: 'yellow',
  refused: 'red',
  done: 'green',
  ignored: 'gray',
  repeated: 'gray',
  unverified: 'orange',
} as const;

export function StatusBadge({ status }: { status: QueueStatus }) {
  return <Badge color={STATUS_COLORS[status]}>{t.admin.statuses[status]}</Badge>;
}

/** An administrator may have no right to read the record, and then sees only which one it is. */
export function QueuedRecord({
  entity: name,
  id,
  title,
}: {
  entity: string;
  id: string;
  title?: string | null;
}) {
  const app = useApplication();
  const entity = useEntity(name);
  const text = title || `${entity?.label ?? nameInWords(name)} …${id.slice(-6)}`;
  // A null title says that the record is hidden or gone.
  return title !== null && entity?.can.includes('read') ? (
    <Link href={recordPath(app, name, id)}>{text}</Link>
  ) : (
    <span title={id}>{text}</span>
  );
}
