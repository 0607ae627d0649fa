import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { refreshData } from '../api/cache.ts';
import { isUnanswered, useWrite } from '../api/idempotency.ts';
import { createRequest, isReadable, type WriteResult } from '../api/writes.ts';
import type { AddingProps } from '../fields/adding.ts';
import { t } from '../messages/catalogue.ts';
import { errorText } from '../messages/faults.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Notice } from '../ui/states.tsx';
import { TaskForm } from '../ui/task-form.tsx';
import { CreateForm, fieldsToCreate } from './create-form.tsx';

/** Adds a record for a picker: at once if its name is all that it needs, and otherwise by a form. */
export default function AddRecord({ entity, text, onAdded, onClose, onBusy }: AddingProps) {
  const fields = fieldsToCreate(entity);
  const named = text ? fields.find(({ name }) => name === entity.titleField) : undefined;
  const prefill = named ? { [named.name]: text } : {};
  const needsMore = fields.some(
    (it) => it !== named && it.creatable && it.required && !it.hasDefault,
  );
  const [hasForm, setHasForm] = useState(!named || needsMore);
  const [lost, setLost] = useState<unknown>();
  const write = useWrite();
  const isStarted = useRef(false);

  function finish(written: WriteResult) {
    onAdded({ id: written.id, title: isReadable(written) ? written._title : null });
    onClose();
    refreshData();
  }

  // The answer must reach the picker as it is then, with whatever was picked meanwhile.
  const [answer, setAnswer] = useState<WriteResult>();
  const onAnswer = useEffectEvent(finish);
  useEffect(() => {
    if (answer) onAnswer(answer);
  }, [answer]);

  function add(): void {
    onBusy(1);
    setLost(undefined);
    write(createRequest(entity.name, prefill))
      // After a refusal, the form says what is wrong.
      .then(setAnswer, (error: unknown) =>
        isUnanswered(error) ? setLost(error) : setHasForm(true),
      )
      .finally(() => onBusy(-1));
  }

  const start = useEffectEvent(() => hasForm || add());
  useEffect(() => {
    if (!isStarted.current) start();
    isStarted.current = true;
  }, []);

  if (lost) {
    return (
      <Dialog title={t.form.addOption(text)} onClose={onClose}>
        <TaskForm submitLabel={t.common.retry} run={async () => add()} onCancel={onClose}>
          <Notice tone="error">{errorText(lost)}</Notice>
        </TaskForm>
      </Dialog>
    );
  }
  return (
    hasForm && (
      <Dialog title={t.form.newRecord(entity.label)} onClose={onClose}>
        <CreateForm entity={entity} prefill={prefill} onCreated={finish} onCancel={onClose} />
      </Dialog>
    )
  );
}
