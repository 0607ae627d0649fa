import { Radio } from 'lucide-react';
import type { DevCall } from '../../core/api/deliveries.ts';
import { DELIVERY_KINDS } from '../../core/model/call-kinds.ts';
import { refreshData } from '../api/cache.ts';
import { send } from '../api/client.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { callText } from '../format/calls.ts';
import { t } from '../messages/catalogue.ts';
import { Moment } from '../ui/badges.tsx';
import { Page } from '../ui/page.tsx';
import { QueuedRecord, StatusBadge } from '../ui/queued.tsx';
import { Empty, Pending } from '../ui/states.tsx';
import { TaskForm } from '../ui/task-form.tsx';
import { TextField } from '../ui/text-field.tsx';
import { toast } from '../ui/toasts.tsx';
import { BodyField, parseBody } from './body-field.tsx';
import { HeldMail } from './held-mail.tsx';
import { PlayRequest } from './play-request.tsx';

export default function CallsPage() {
  const calls = useRead(request('GET /api/dev/calls'), { everyMs: 2000 });
  return (
    <Page title={t.dev.calls} width="narrow">
      <PlayRequest />
      {!calls.data && <Pending query={calls} />}
      {calls.data?.items.length === 0 && (
        <Empty icon={Radio} title={t.dev.noCalls} text={t.dev.callsText} />
      )}
      <ul className="stack">
        {calls.data?.items.map((call) => (
          <li key={call.id} className="message call">
            <div className="message-head">
              <h2>{callText(call.call)}</h2>
              <StatusBadge status={call.status} />
              {call.records.map((it) => (
                <QueuedRecord key={it.id} {...it} />
              ))}
              <Moment time={call.createdAt} />
            </div>
            {call.reason && <p className="muted">{call.reason}</p>}
            {call.request && <pre className="code">{transcript(call.request)}</pre>}
            {call.email && <HeldMail id={call.id} mail={call.email} />}
            {DELIVERY_KINDS[call.kind].isAnsweredByAuthor && call.status === 'pending' && (
              <Reply id={call.id} />
            )}
          </li>
        ))}
      </ul>
    </Page>
  );
}

function transcript(request: NonNullable<DevCall['request']>): string {
  const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}`);
  return [`${request.method} ${request.url}`, ...headers, '', request.body ?? '']
    .join('\n')
    .trimEnd();
}

function Reply({ id }: { id: string }) {
  return (
    <TaskForm
      submitLabel={t.dev.reply}
      run={async ({ status, body = '' }) => {
        await send(
          request('POST /api/dev/calls/:id/reply', {
            id,
            body: { status: Number(status), body: parseBody(body) },
          }),
        );
        toast(t.dev.replied);
        refreshData();
      }}
    >
      <div className="reply-fields">
        <TextField
          label={t.admin.status}
          name="status"
          type="number"
          min={200}
          max={599}
          defaultValue={200}
        />
        <BodyField />
      </div>
    </TaskForm>
  );
}
