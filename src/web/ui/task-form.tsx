import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { isUnanswered } from '../api/idempotency.ts';
import { t } from '../messages/catalogue.ts';
import { errorText, faultsOf } from '../messages/faults.ts';
import { Button } from './button.tsx';
import { Notice } from './states.tsx';
import { Why } from './why.tsx';

interface TaskFormProps {
  submitLabel: string;
  danger?: boolean;
  run: (entries: Record<string, string>) => Promise<unknown>;
  describe?: (error: unknown) => string;
  /** For a task that spends a password, code or link: what to do if its answer was lost. */
  ifUnanswered?: string;
  onCancel?: () => void;
  children?: ReactNode;
}

/** A short form that is not about a record's fields: it runs one task and shows why it failed. */
export function TaskForm(props: TaskFormProps) {
  const {
    submitLabel,
    danger,
    run,
    describe = errorText,
    ifUnanswered,
    onCancel,
    children,
  } = props;
  const [wasUnanswered, setWasUnanswered] = useState(false);
  const task = useMutation({
    mutationFn: run,
    onError: (error) => isUnanswered(error) && setWasUnanswered(true),
  });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        if (task.isPending) return;
        const entries = [...new FormData(event.currentTarget)];
        task.mutate(Object.fromEntries(entries.map(([name, value]) => [name, String(value)])));
      }}
    >
      {children}
      {task.error && (
        <Notice tone="error">
          {describe(task.error)} {wasUnanswered && ifUnanswered}
        </Notice>
      )}
      <div className="form-actions">
        <Why faults={faultsOf(task.error)} />
        {onCancel && (
          <Button onClick={onCancel} data-autofocus>
            {t.common.cancel}
          </Button>
        )}
        <Button type="submit" look={danger ? 'danger' : 'primary'} busy={task.isPending}>
          {submitLabel}
        </Button>
      </div>
    </form>
  );
}
