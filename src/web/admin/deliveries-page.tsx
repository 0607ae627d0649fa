import { Play, Send } from 'lucide-react';
import { DELIVERY_STATUSES, type Deliveries, type Delivery } from '../../core/api/deliveries.ts';
import { refreshData } from '../api/cache.ts';
import { send } from '../api/client.ts';
import { request } from '../api/request.ts';
import { callText } from '../format/calls.ts';
import { t } from '../messages/catalogue.ts';
import { Moment } from '../ui/badges.tsx';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/states.tsx';
import { toast, toastFailure } from '../ui/toasts.tsx';
import { QueuePage } from './queue-page.tsx';

async function resume() {
  await send(request('POST /api/deliveries/resume'));
  toast(t.admin.resumed);
  refreshData();
}

function Paused() {
  return (
    <Notice tone="warning">
      <div className="row spread wraps">
        {t.admin.paused}
        <Button icon={Play} onClick={() => resume().catch(toastFailure)}>
          {t.admin.resume}
        </Button>
      </div>
    </Notice>
  );
}

export default function DeliveriesPage() {
  return (
    <QueuePage<Delivery, Deliveries>
      title={t.admin.deliveries}
      list={(status) => request('GET /api/deliveries', { query: { status } })}
      retry={({ id }) => request('POST /api/deliveries/:id/retry', { id })}
      statuses={[null, ...DELIVERY_STATUSES]}
      empty={{ icon: Send, text: t.admin.noDeliveries }}
      banner={({ paused }) => paused && <Paused />}
      canRetry={(delivery) => delivery.retryable}
      columns={[
        [t.admin.call, ({ id, call }) => <strong title={id}>{callText(call)}</strong>],
        [
          t.admin.recipient,
          ({ people }) =>
            people.map(({ id, title }) => (
              <div key={id} className="person-name">
                {title}
              </div>
            )),
        ],
        [t.admin.queued, ({ createdAt }) => <Moment time={createdAt} />],
        [t.admin.attempts, ({ attempts }) => String(attempts)],
        [t.admin.nextAttempt, ({ dueAt }) => dueAt && <Moment time={dueAt} />],
      ]}
    />
  );
}
