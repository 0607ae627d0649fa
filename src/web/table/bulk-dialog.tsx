import { CircleAlert, CircleCheck } from 'lucide-react';
import { useState } from 'react';
import type { EntityView, FieldView, TransitionView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { emptyValue } from '../../core/fields/read-value.ts';
import { refreshData } from '../api/cache.ts';
import { hasCode } from '../api/client.ts';
import { isUnanswered } from '../api/idempotency.ts';
import type { ChangeRecord, RecordChange, Values } from '../api/writes.ts';
import { Confirmation } from '../form/confirmation.tsx';
import { RecordForm } from '../form/record-form.tsx';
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
  status: 'done' | 'refused' | 'unanswered';
  error?: unknown;
}

interface BulkDialogProps {
  entity: EntityView;
  action: BulkAction;
  records: RecordView[];
  /** How many of them are not on the page that is shown. */
  elsewhere: number;
  changeRecord: ChangeRecord;
  onClose: () => void;
  /** Given the records that are not done. */
  onFinished: (ids: string[]) => void;
}

function changeOf(action: BulkAction, values: Values): RecordChange {
  switch (action.kind) {
    case 'transition':
      return { action: 'transition', name: action.transition.name, values };
    case 'edit':
      return {
        action: 'update',
        values: { [action.field.name]: emptyValue(action.field), ...values },
      };
    case 'delete':
      return { action: 'delete' };
  }
}

function titleOf(action: BulkAction): string {
  if (action.kind === 'transition') return action.transition.label;
  return action.kind === 'edit' ? t.bulk.change(action.field.label) : t.common.delete;
}

const PAUSE_MS = 5000;
const MOST_DONE_LISTED = 100;

/** A large selection outruns the limit on requests, and then waits for the next minute. */
async function patiently<Result>(write: () => Promise<Result>): Promise<Result> {
  for (let waited = 0; ; waited += PAUSE_MS) {
    try {
      return await write();
    } catch (error) {
      if (!hasCode(error, 'RATE_LIMITED') || waited > 60_000) throw error;
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
  }
}

export default function BulkDialog(props: BulkDialogProps) {
  const { entity, action, records, elsewhere, changeRecord, onClose, onFinished } = props;
  const [progress, setProgress] = useState<{ values: Values; outcomes: Outcome[] }>();
  const running = progress !== undefined && progress.outcomes.length < records.length;
  const title = titleOf(action);

  /** Writes to each record that has no answer among the `earlier` outcomes. */
  async function run(values: Values, earlier: Outcome[] = []) {
    const all = earlier.filter(({ status }) => status !== 'unanswered');
    const answered = new Set(all.map(({ record }) => record.id));
    setProgress({ values, outcomes: [...all] });
    for (const record of records.filter(({ id }) => !answered.has(id))) {
      const outcome = await patiently(() => changeRecord(record, changeOf(action, values))).then(
        (): Outcome => ({ record, status: 'done' }),
        (error): Outcome => ({
          record,
          status: isUnanswered(error) ? 'unanswered' : 'refused',
          error,
        }),
      );
      all.push(outcome);
      setProgress({ values, outcomes: [...all] });
    }
    refreshData();
    onFinished(all.filter(({ status }) => status !== 'done').map(({ record }) => record.id));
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
        forMany={run}
        submitLabel={transition ? title : t.common.save}
        onCancel={onClose}
      >
        {transition && (
          <Confirmation
            entity={entity.name}
            transition={transition}
            id={records.length === 1 ? sample?.id : undefined}
          />
        )}
        {action.kind === 'edit' && <p className="muted">{t.bulk.editText}</p>}
      </RecordForm>
    );
  }

  return (
    <Dialog
      title={title}
      subtitle={t.table.count(records.length) + t.bulk.elsewhere(elsewhere)}
      onClose={running ? undefined : onClose}
    >
      {progress ? (
        <Outcomes
          outcomes={progress.outcomes}
          total={records.length}
          onRetry={() => run(progress.values, progress.outcomes)}
          onClose={onClose}
        />
      ) : (
        question()
      )}
    </Dialog>
  );
}

interface OutcomesProps {
  outcomes: Outcome[];
  total: number;
  onRetry: () => void;
  onClose: () => void;
}

function Outcomes({ outcomes, total, onRetry, onClose }: OutcomesProps) {
  const having = (wanted: Outcome['status']) => outcomes.filter(({ status }) => status === wanted);
  const [unanswered, refused, done] = [having('unanswered'), having('refused'), having('done')];
  const running = outcomes.length < total;
  return (
    <div className="stack">
      <p role="status">
        {t.bulk.summary(done.length, refused.length)}
        {t.bulk.unanswered(unanswered.length)}
      </p>
      {running && <progress value={outcomes.length} max={total} aria-label={t.bulk.working} />}
      <ul className="outcomes">
        {[...unanswered, ...refused, ...done.slice(0, MOST_DONE_LISTED)].map(
          ({ record, status, error }) => (
            <li key={record.id} className={status === 'done' ? 'done' : 'refused'}>
              {status === 'done' ? <CircleCheck aria-hidden /> : <CircleAlert aria-hidden />}
              <span className="grow">
                <strong>{record._title}</strong>{' '}
                <span className="muted">{status === 'done' ? t.bulk.done : errorText(error)}</span>
              </span>
              <Why faults={faultsOf(error)} />
            </li>
          ),
        )}
      </ul>
      <div className="form-actions">
        {unanswered.length > 0 && !running && <Button onClick={onRetry}>{t.common.retry}</Button>}
        <Button look="primary" autoFocus busy={running} onClick={onClose}>
          {t.bulk.finish}
        </Button>
      </div>
    </div>
  );
}
