import { Webhook } from 'lucide-react';
import { ARRIVAL_OUTCOMES, type Arrival, type ArrivalOutcome } from '../../core/api/arrivals.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { Moment } from '../ui/badges.tsx';
import { QueuePage } from './queue-page.tsx';

export default function ArrivalsPage() {
  return (
    <QueuePage<Arrival, ArrivalOutcome>
      title={t.admin.arrivals}
      list={(outcome) => request('GET /api/arrivals', { query: { outcome } })}
      retry={({ id }) => request('POST /api/arrivals/:id/retry', { id })}
      statuses={[null, ...ARRIVAL_OUTCOMES]}
      statusOf={({ outcome }) => outcome}
      empty={{ icon: Webhook, text: t.admin.noArrivals }}
      canRetry={({ retryable }) => retryable}
      columns={[
        [t.admin.endpoint, ({ id, route }) => <strong title={id}>{route}</strong>],
        [t.admin.arrived, ({ at }) => <Moment time={at} />],
        [t.admin.key, ({ key }) => key],
      ]}
    />
  );
}
