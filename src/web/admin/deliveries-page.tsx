import { Send } from 'lucide-react';
import { DELIVERY_STATUSES, type Delivery } from '../../core/api/deliveries.ts';
import { nameInWords } from '../../core/model/names.ts';
import { t } from '../messages/catalogue.ts';
import { Moment } from '../ui/badges.tsx';
import { QueuePage } from './queue-page.tsx';

export default function DeliveriesPage() {
  return (
    <QueuePage<Delivery>
      title={t.admin.deliveries}
      path="/deliveries"
      statuses={[null, ...DELIVERY_STATUSES]}
      empty={{ icon: Send, text: t.admin.noDeliveries }}
      canRetry={(delivery) => delivery.retryable}
      columns={[
        [t.admin.call, ({ id, call }) => <strong title={id}>{nameInWords(call)}</strong>],
        [t.admin.queued, ({ createdAt }) => <Moment time={createdAt} />],
        [t.admin.attempts, ({ attempts }) => String(attempts)],
        [t.admin.nextAttempt, ({ dueAt }) => dueAt && <Moment time={dueAt} />],
      ]}
    />
  );
}
