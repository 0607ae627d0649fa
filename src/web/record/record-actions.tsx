import { Ellipsis, Pencil, Printer, Trash2, Unlink } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import type { EntityView, TransitionView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { refreshData } from '../api/cache.ts';
import { isUnanswered } from '../api/idempotency.ts';
import { isReadable, useChangeRecord } from '../api/writes.ts';
import { transitionsOpenTo, useTransitions } from '../form/use-transitions.tsx';
import { DocumentButtons } from '../list/document-buttons.tsx';
import { t } from '../messages/catalogue.ts';
import type { RecordProps } from '../model/application.ts';
import { wayBack } from '../navigation/last-list.ts';
import { editPath } from '../navigation/paths.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Menu, type MenuAction } from '../ui/popover.tsx';
import { TaskForm } from '../ui/task-form.tsx';
import { toast, toastFailure, toastWriteFailure } from '../ui/toasts.tsx';
import { EndLinksDialog } from './end-links-dialog.tsx';

/** A step back, or one that needs a warning, is not put forward as the obvious thing to do. */
function leadsOn({ states = [] }: EntityView, record: RecordView, { to, confirm }: TransitionView) {
  const place = (state: unknown) => states.findIndex(({ name }) => name === state);
  return !confirm && to.every((state) => place(state) > place(record.state));
}

export function RecordActions({ entity, record }: RecordProps) {
  const { start, busy, dialog } = useTransitions(entity, (written) => {
    if (!isReadable(written)) navigate('/', { replace: true });
  });
  return (
    <div className="record-buttons no-print">
      <div className="record-actions">
        {transitionsOpenTo(entity, record).map((transition, index) => (
          <Button
            key={transition.name}
            look={index === 0 && leadsOn(entity, record, transition) ? 'primary' : undefined}
            title={transition.help}
            busy={busy}
            onClick={() => start(record, transition)}
          >
            {transition.label}
          </Button>
        ))}
      </div>
      <DocumentButtons entity={entity} records={[record]} />
      {dialog}
    </div>
  );
}

export function RecordTools({ entity, record }: RecordProps) {
  const [deleting, setDeleting] = useState(false);
  const [endingLinks, setEndingLinks] = useState(false);
  const changeRecord = useChangeRecord(entity.name);
  const actions: MenuAction[] = [{ label: t.record.print, icon: Printer, run: () => print() }];
  if (entity.managesLinks)
    actions.push({ label: t.links.end, icon: Unlink, run: () => setEndingLinks(true) });
  if (record._can.includes('delete')) {
    actions.push({
      label: t.common.delete,
      icon: Trash2,
      danger: true,
      run: () => setDeleting(true),
    });
  }

  async function remove(): Promise<void> {
    await changeRecord(record, { action: 'delete' }).catch((error: unknown) => {
      // If it was deleted, this dialog is about to vanish with the record's page.
      if (isUnanswered(error)) toastWriteFailure(error, () => remove().catch(toastFailure));
      throw error;
    });
    toast(t.record.deleted(record._title));
    navigate(wayBack(entity)?.href ?? '/', { replace: true });
    refreshData();
  }

  return (
    <>
      {record._can.includes('update') && (
        <Link className="button" href={editPath(entity.name, record.id)}>
          <Pencil aria-hidden />
          {t.common.edit}
        </Link>
      )}
      <Menu button={{ look: 'quiet', icon: Ellipsis, label: t.record.more }} actions={actions} />
      {endingLinks && (
        <EndLinksDialog entity={entity} record={record} onClose={() => setEndingLinks(false)} />
      )}
      {deleting && (
        <Dialog title={t.common.delete} subtitle={record._title} onClose={() => setDeleting(false)}>
          <TaskForm
            submitLabel={t.common.delete}
            danger
            run={remove}
            onCancel={() => setDeleting(false)}
          >
            <p>{t.record.deleteWarning}</p>
          </TaskForm>
        </Dialog>
      )}
    </>
  );
}
