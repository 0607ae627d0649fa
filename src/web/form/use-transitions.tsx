import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { EntityView, TransitionView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { hasRows } from '../../core/fields/traits.ts';
import { findNamed } from '../../core/model/model.ts';
import { refreshData } from '../api/cache.ts';
import { goAway } from '../api/link.ts';
import { isReadable, useChangeRecord, type WriteResult } from '../api/writes.ts';
import { t } from '../messages/catalogue.ts';
import { Dialog } from '../ui/dialog.tsx';
import { toastWriteFailure } from '../ui/toasts.tsx';
import { Confirmation } from './confirmation.tsx';
import { RecordForm } from './record-form.tsx';
import { toastWritten } from './written.ts';

interface Step {
  record: RecordView;
  transition: TransitionView;
}

export function transitionsOpenTo(entity: EntityView, record: RecordView): TransitionView[] {
  return (entity.transitions ?? []).filter(({ name }) => record._can.includes(name));
}

/** Runs a transition at once, or after a dialog if it has input or a question. Render `dialog`. */
export function useTransitions(entity: EntityView, onDone?: (written: WriteResult) => void) {
  const [asking, setAsking] = useState<Step | null>(null);

  function finish(written: WriteResult, { record, transition }: Step) {
    if (written._open) {
      setAsking(null);
      return goAway(written._open);
    }
    const moved = isReadable(written) && written.state !== record.state;
    const state = moved ? findNamed(entity.states ?? [], String(written.state)) : undefined;
    toastWritten(
      written,
      state ? t.record.moved(record._title, state.label) : t.record.done(transition.label),
    );
    setAsking(null);
    onDone?.(written);
  }

  const changeRecord = useChangeRecord(entity.name);
  const direct = useMutation({
    mutationFn: ({ record, transition }: Step) =>
      changeRecord(record, { action: 'transition', name: transition.name, values: {} }),
    onSuccess: (written, step) => finish(written as WriteResult, step),
    onError: (error, step): void => toastWriteFailure(error, () => direct.mutate(step)),
    onSettled: () => refreshData(),
  });

  const dialog = asking && (
    <Dialog
      title={asking.transition.label}
      subtitle={asking.record._title}
      kind={asking.transition.input.some(hasRows) ? 'wide' : undefined}
      onClose={() => setAsking(null)}
    >
      <RecordForm
        name={`${asking.transition.name} ${entity.name} ${asking.record.id}`}
        entity={entity}
        record={asking.record}
        transition={asking.transition.name}
        fields={asking.transition.input}
        submitLabel={asking.transition.label}
        onCancel={() => setAsking(null)}
        onSaved={(written) => {
          finish(written, asking);
          refreshData();
        }}
      >
        {asking.transition.help && <p className="muted">{asking.transition.help}</p>}
        <Confirmation entity={entity.name} transition={asking.transition} id={asking.record.id} />
      </RecordForm>
    </Dialog>
  );

  return {
    dialog,
    busy: direct.isPending,
    start(record: RecordView, transition: TransitionView) {
      if (transition.input.length > 0 || transition.confirm) setAsking({ record, transition });
      else direct.mutate({ record, transition });
    },
  };
}
