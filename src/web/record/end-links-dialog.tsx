import { useWrite } from '../api/idempotency.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import type { RecordProps } from '../model/application.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Pending } from '../ui/states.tsx';
import { TaskForm } from '../ui/task-form.tsx';
import { toast } from '../ui/toasts.tsx';

export function EndLinksDialog({ entity, record, onClose }: RecordProps & { onClose(): void }) {
  const target = { entity: entity.name, id: record.id };
  const links = useRead(request('GET /api/records/:entity/:id/links', target), { everyMs: 3000 });
  const write = useWrite();

  async function end() {
    await write(request('DELETE /api/records/:entity/:id/links', target));
    toast(t.links.wereEnded);
    onClose();
  }

  return (
    <Dialog title={t.links.end} subtitle={record._title} onClose={onClose}>
      {links.data ? (
        <TaskForm submitLabel={t.links.end} danger run={end} onCancel={onClose}>
          <p>{t.links.endWarning(links.data.active + links.data.unsent)}</p>
        </TaskForm>
      ) : (
        <Pending query={links} />
      )}
    </Dialog>
  );
}
