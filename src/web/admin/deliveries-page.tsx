import { Play, Send } from 'lucide-react';
import { DELIVERY_STATUSES, type Deliveries, type Delivery } from '../../core/api/deliveries.ts';
import { refreshData } from '../api/cache.ts';
import { send } from '../api/client.ts';
import { request } from '../api/request.ts';
import { callText } from '../format/calls.ts';
import { t } from '../messages/catalogue.ts';
import { Moment } from '../ui/badges.tsx';
import { Button } from '../ui/button.tsx';
import { QueuedRecord } from '../ui/queued.tsx';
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

const recipients = ({ people, address }: Delivery) =>
  (people.length > 0 || address) && (
    <>
      {people.map(({ id, title }) => (
        <div key={id} className="person-name">
          {title}
        </div>
      ))}
      {address && <div className={people.length > 0 ? 'muted' : undefined}>{address}</div>}
    </>
  );

const details = ({ answer, advice }: Delivery) =>
  (answer || advice) && (
    <>
      {answer && <div className="muted">{t.admin.answer(answer)}</div>}
      {advice && <div>{advice}</div>}
    </>
  );

export default function DeliveriesPage() {
  return (
    <QueuePage<Delivery, Delivery['status'], Deliveries>
      title={t.admin.deliveries}
      list={(status) => request('GET /api/deliveries', { query: { status } })}
      retry={({ id }) => request('POST /api/deliveries/:id/retry', { id })}
      statuses={[null, ...DELIVERY_STATUSES]}
      statusOf={({ status }) => status}
      details={details}
      empty={{ icon: Send, text: t.admin.noDeliveries }}
      banner={({ paused }) => paused && <Paused />}
      canRetry={(delivery) => delivery.retryable}
      columns={[
        [t.admin.call, ({ id, call }) => <strong title={id}>{callText(call)}</strong>],
        [t.admin.recipient, recipients],
        [
          t.admin.record,
          ({ records }) =>
            records.length > 0 &&
            records.map((it) => (
              <div key={it.id}>
                <QueuedRecord {...it} />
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
