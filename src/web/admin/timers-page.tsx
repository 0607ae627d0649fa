import { Timer as TimerIcon } from 'lucide-react';
import type { Timer } from '../../core/api/deliveries.ts';
import { request } from '../api/request.ts';
import { formatTime } from '../format/dates.ts';
import { actionText } from '../format/history.ts';
import { t } from '../messages/catalogue.ts';
import { useEntity } from '../model/application.ts';
import { QueuedRecord } from '../ui/queued.tsx';
import { QueuePage } from './queue-page.tsx';

function TransitionLabel({ timer }: { timer: Timer }) {
  return <strong>{actionText(useEntity(timer.entity), timer.transition)}</strong>;
}

export default function TimersPage() {
  return (
    <QueuePage<Timer, Timer['status']>
      title={t.admin.timers}
      list={(status) => request('GET /api/timers', { query: { status } })}
      retry={({ id }) => request('POST /api/timers/:id/retry', { id })}
      statuses={['pending', 'refused']}
      statusOf={({ status }) => status}
      empty={{ icon: TimerIcon, text: t.admin.noTimers }}
      canRetry={(timer) => timer.status === 'refused'}
      columns={[
        [t.admin.transition, (timer) => <TransitionLabel key={timer.id} timer={timer} />],
        [t.admin.due, ({ dueAt }) => (dueAt ? formatTime(dueAt) : t.admin.automatic)],
        [
          t.admin.record,
          ({ entity, record }) => <QueuedRecord key={record} entity={entity} id={record} />,
        ],
      ]}
    />
  );
}
