import { Archive } from 'lucide-react';
import { useId } from 'react';
import type { DevBackup } from '../../core/api/dev.ts';
import { send } from '../api/client.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { formatTime } from '../format/dates.ts';
import { formatBytes } from '../format/numbers.ts';
import { t } from '../messages/catalogue.ts';
import { Page } from '../ui/page.tsx';
import { Empty, Pending } from '../ui/states.tsx';
import { DataAction, StartOver } from './data-actions.tsx';

export default function DataPage() {
  const backups = useRead(request('GET /api/dev/backups'));
  return (
    <Page title={t.dev.data} width="narrow" actions={<StartOver />}>
      {!backups.data && <Pending query={backups} />}
      {backups.data?.items.length === 0 && (
        <Empty icon={Archive} title={t.dev.noBackups} text={t.dev.backupsText} />
      )}
      <ul className="stack">
        {backups.data?.items.map((backup) => (
          <Backup key={backup.name} {...backup} />
        ))}
      </ul>
    </Page>
  );
}

function Backup({ name, createdAt, bytes }: DevBackup) {
  const id = useId();
  const time = formatTime(createdAt);
  return (
    <li className="backup framed row">
      <div id={id} className="grow">
        <strong>{time}</strong>
        <p className="muted">
          {name} · {formatBytes(bytes)}
        </p>
      </div>
      <DataAction
        aria-describedby={id}
        label={t.dev.restore}
        text={t.dev.restoreText(time)}
        run={() => send(request('POST /api/dev/restore', { body: { name } }))}
      />
    </li>
  );
}
