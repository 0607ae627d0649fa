import { CircleAlert, CircleCheck } from 'lucide-react';
import { useState } from 'react';
import type { EntityView, FieldView, TransitionView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import type { Fault } from '../../core/errors.ts';
import { refreshData } from '../api/cache.ts';
import { deleteRecord, runTransition, updateRecord, type Values } from '../api/writes.ts';
import { RecordForm } from '../form/record-form.tsx';
import { isList } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import { errorText, faultsOf } from '../messages/faults.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { TaskForm } from '../ui/task-form.tsx';
import { Why } from '../ui/why.tsx';

export type BulkAction =
  | { kind: 'transition'; transition: TransitionView }
  | { kind: 'edit'; field: FieldView }
  | { kind: 'delete' };

interface Outcome {
  record: RecordView;
  failure: string | null;
  faults?: Fault[];
}

interface BulkDialogProps {
  entity: EntityView;
  action: BulkAction;
  records: RecordView[];
  onClose: () => void;
  /** Given the records that were refused. */
  onFinished: (ids: string[]) => void;
}

function write(entity: string, action: BulkAction, record: RecordView, values: Values) {
  switch (action.kind) {
    case 'transition':
      return runTransition(entity, record, action.transition.name, values);
    case 'edit':
      return updateRecord(entity, record, values);
    case 'delete':
      return deleteRecord(entity, record);
  }
}

function titleOf(action: BulkAction): string {
  if (action.kind === 'transition') return action.transition.label;
  return action.kind === 'edit' ? t.bulk.change(action.field.label) : t.common.delete;
}

export function BulkDialog({ entity, action, records, onClose, onFinished }: BulkDialogProps) {
  const [outcomes, setOutcomes] = useState<Outcome[] | null>(null);
  const running = outcomes !== null && outcomes.length < records.length;
  const title = titleOf(action);

  async function run(values: Values) {
    const all: Outcome[] = [];
    setOutcomes([]);
    for (const record of records) {
      const outcome = await write(entity.name, action, record, values).then(
        () => ({ failure: null }),
        (error) => ({ failure: errorText(error), faults: faultsOf(error) }),
      );
      all.push({ record, ...outcome });
      setOutcomes([...all]);
    }
    refreshData();
    onFinished(all.filter(({ failure }) => failure !== null).map(({ record }) => record.id));
  }

  function question() {
    if (action.kind === 'delete') {
      return (
        <TaskForm submitLabel={title} danger run={() => run({})} onCancel={onClose}>
          <p>{t.record.deleteWarning}</p>
        </TaskForm>
      );
    }
    const transition = action.kind === 'transition' ? action.transition : undefined;
    const fields =
      action.kind === 'edit' ? [{ ...action.field, conditional: false }] : action.transition.input;
    // One record stands for all when the form asks for defaults and options.
    const sample = records.find(({ _can }) => _can.includes(transition?.name ?? 'update'));
    return (
      <RecordForm
        name={`bulk ${entity.name} ${title}`}
        entity={entity}
        record={sample}
        transition={transition?.name}
        fields={fields}
        forMany
        submitLabel={transition ? title : t.common.save}
        save={async (values) =>
          action.kind === 'edit'
            ? { [action.field.name]: blankOf(action.field), ...values }
            : values
        }
        onSaved={run}
        onCancel={onClose}
      >
        {transition?.confirm && <p>{transition.confirm}</p>}
        {action.kind === 'edit' && <p className="muted">{t.bulk.editText}</p>}
      </RecordForm>
    );
  }

  return (
    <Dialog
      title={title}
      subtitle={t.table.count(records.length)}
      onClose={running ? undefined : onClose}
    >
      {outcomes ? (
        <Outcomes outcomes={outcomes} total={records.length} onClose={onClose} />
      ) : (
        question()
      )}
    </Dialog>
  );
}

function blankOf(field: FieldView): unknown {
  return field.type === 'boolean' ? false : isList(field) ? [] : null;
}

function Outcomes(props: { outcomes: Outcome[]; total: number; onClose: () => void }) {
  const { outcomes, total, onClose } = props;
  const refused = outcomes.filter(({ failure }) => failure !== null);
  const done = outcomes.filter(({ failure }) => failure === null);
  const running = outcomes.length < total;
  return (
    <div className="stack">
      <p role="status">{t.bulk.summary(done.length, refused.length)}</p>
      {running && <progress value={outcomes.length} max={total} aria-label={t.bulk.working} />}
      <ul className="outcomes">
        {[...refused, ...done].map(({ record, failure, faults = [] }) => (
          <li key={record.id} className={failure === null ? 'done' : 'refused'}>
            {failure === null ? <CircleCheck aria-hidden /> : <CircleAlert aria-hidden />}
            <span className="grow">
              <strong>{record._title}</strong>{' '}
              <span className="muted">{failure ?? t.bulk.done}</span>
            </span>
            <Why faults={faults} />
          </li>
        ))}
      </ul>
      <div className="form-actions">
        <Button look="primary" autoFocus busy={running} onClick={onClose}>
          {t.bulk.finish}
        </Button>
      </div>
    </div>
  );
}
