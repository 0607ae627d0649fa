import { Timer as TimerIcon } from 'lucide-react';
import type { Timer } from '../../core/api/deliveries.ts';
import { nameInWords } from '../../core/model/names.ts';
import { formatTime } from '../format/dates.ts';
import { t } from '../messages/catalogue.ts';
import { QueuePage } from './queue-page.tsx';

export default function TimersPage() {
  return (
    <QueuePage<Timer>
      title={t.admin.timers}
      path="/timers"
      statuses={['pending', 'refused']}
      empty={{ icon: TimerIcon, text: t.admin.noTimers }}
      canRetry={(timer) => timer.status === 'refused'}
      columns={[
        [t.admin.transition, ({ transition }) => <strong>{nameInWords(transition)}</strong>],
        [t.admin.due, ({ dueAt }) => (dueAt ? formatTime(dueAt) : t.admin.automatic)],
      ]}
    />
  );
}
