import { BookmarkMinus, BookmarkPlus } from 'lucide-react';
import { usePathname, useSearch } from 'wouter/use-browser-location';
import type { SavedView } from '../../core/api/application.ts';
import { refreshData } from '../api/cache.ts';
import { useAddItem, useWrite } from '../api/idempotency.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { Button } from '../ui/button.tsx';
import { Popover } from '../ui/popover.tsx';
import { TaskForm } from '../ui/task-form.tsx';
import { TextField } from '../ui/text-field.tsx';
import { toast, toastFailure } from '../ui/toasts.tsx';

const removal = (id: string) => request('DELETE /api/views/:id', { id });

export function useSavedViews(): SavedView[] {
  const enabled = useApplication().me !== null;
  return useRead(request('GET /api/views'), { enabled }).data?.items ?? [];
}

/** Saves the present address under a name, or forgets it if it is saved already. */
export function SaveView() {
  const { me } = useApplication();
  const query = new URLSearchParams(useSearch());
  query.delete('after');
  query.delete('start');
  const url = `${usePathname()}?${query}`;
  const saved = useSavedViews().find((view) => view.url === url);
  const write = useWrite();
  const addView = useAddItem(removal);
  if (!me || query.size === 0) return null;

  if (saved) {
    const forget = () => write(removal(saved.id)).then(refreshData, toastFailure);
    return (
      <Button look="quiet" icon={BookmarkMinus} onClick={forget}>
        {t.table.forgetView}
      </Button>
    );
  }
  return (
    <Popover
      placement="bottom-end"
      button={{ look: 'quiet', icon: BookmarkPlus, children: t.table.saveView }}
    >
      {(close) => (
        <div className="filter-editor">
          <TaskForm
            submitLabel={t.common.save}
            run={async ({ name = '' }) => {
              await addView(request('POST /api/views', { body: { name, url } }));
              close();
              toast(t.table.viewSaved);
              refreshData();
            }}
          >
            <TextField label={t.table.viewName} name="name" maxLength={80} autoComplete="off" />
          </TaskForm>
        </div>
      )}
    </Popover>
  );
}
