import { type ComponentProps, useState } from 'react';
import { refreshData } from '../api/cache.ts';
import { Button, type ButtonProps } from './button.tsx';
import { Dialog } from './dialog.tsx';
import { TaskForm } from './task-form.tsx';
import { toast } from './toasts.tsx';

interface TaskButtonProps extends Omit<ComponentProps<typeof TaskForm>, 'submitLabel'> {
  title: string;
  subtitle?: string;
  submitLabel?: string;
  button: ButtonProps;
  /** The toast that follows. */
  done?: string;
}

function TaskDialog(props: Omit<TaskButtonProps, 'button'> & { onClose: () => void }) {
  const { title, subtitle, done, run, onClose, ...form } = props;
  async function runAndClose(entries: Record<string, string>) {
    await run(entries);
    onClose();
    if (done) toast(done);
    refreshData();
  }
  return (
    <Dialog title={title} subtitle={subtitle} onClose={onClose}>
      <TaskForm submitLabel={title} {...form} run={runAndClose} onCancel={onClose} />
    </Dialog>
  );
}

/** A button whose dialog asks, runs one task and closes. */
export function TaskButton({ button, ...task }: TaskButtonProps) {
  // The task is fixed when the dialog opens: a live update must not turn Deactivate into Reactivate.
  const [opened, setOpened] = useState<typeof task>();
  return (
    <>
      <Button {...button} onClick={() => setOpened(task)}>
        {button.label ? undefined : task.title}
      </Button>
      {opened && <TaskDialog {...opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
