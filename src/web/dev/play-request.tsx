import { useState } from 'react';
import { refreshData } from '../api/cache.ts';
import { send } from '../api/client.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { Choice } from '../ui/choice.tsx';
import { TaskForm } from '../ui/task-form.tsx';
import { toast } from '../ui/toasts.tsx';
import { BodyField, parseBody } from './body-field.tsx';

export function PlayRequest() {
  const { endpoints = [] } = useApplication();
  const [chosen, choose] = useState<string>();
  const route = endpoints.find((it) => it === chosen) ?? endpoints[0];
  if (!route) return null;
  return (
    <details className="message call play-request">
      <summary>{t.dev.play}</summary>
      <TaskForm
        submitLabel={t.dev.play}
        run={async ({ body = '' }) => {
          // It is sent as it was typed, so that no number is rounded.
          parseBody(body);
          const { outcome } = await send(
            request('POST /api/dev/receive', { body: { route, body } }),
          );
          toast(t.admin.statuses[outcome]);
          refreshData();
        }}
      >
        <p className="muted">{t.dev.playText}</p>
        <Choice
          label={t.admin.endpoint}
          value={route}
          options={endpoints.map((it) => [it, it])}
          onChange={choose}
        />
        <BodyField />
      </TaskForm>
    </details>
  );
}
