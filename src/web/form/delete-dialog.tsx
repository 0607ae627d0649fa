import type { RecordView } from '../../core/api/records.ts';
import { refreshData } from '../api/cache.ts';
import { isUnanswered } from '../api/idempotency.ts';
import type { ChangeRecord } from '../api/writes.ts';
import { t } from '../messages/catalogue.ts';
import { Dialog } from '../ui/dialog.tsx';
import { TaskForm } from '../ui/task-form.tsx';
import { toast, toastFailure, toastWriteFailure } from '../ui/toasts.tsx';

interface DeleteDialogProps {
  record: RecordView;
  /** The caller's, so that opening the dialog anew is a safe repeat too. */
  changeRecord: ChangeRecord;
  onDeleted: () => void;
  onClose: () => void;
}

export function DeleteDialog({ record, changeRecord, onDeleted, onClose }: DeleteDialogProps) {
  async function remove(): Promise<void> {
    await changeRecord(record, { action: 'delete' }).catch((error: unknown) => {
      // If it was deleted, this dialog is about to vanish with the record.
      if (isUnanswered(error)) toastWriteFailure(error, () => remove().catch(toastFailure));
      throw error;
    });
    toast(t.record.deleted(record._title));
    onDeleted();
    refreshData();
  }

  return (
    <Dialog title={t.common.delete} subtitle={record._title} onClose={onClose}>
      <TaskForm submitLabel={t.common.delete} danger run={remove} onCancel={onClose}>
        <p>{t.record.deleteWarning}</p>
      </TaskForm>
    </Dialog>
  );
}
