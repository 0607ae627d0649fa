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

/** A button whose dialog asks, runs one task and closes. */
export function TaskButton({ title, subtitle, button, done, run, ...form }: TaskButtonProps) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  async function runAndClose(entries: Record<string, string>) {
    await run(entries);
    close();
    if (done) toast(done);
    refreshData();
  }
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)}>
        {button.label ? undefined : title}
      </Button>
      {open && (
        <Dialog title={title} subtitle={subtitle} onClose={close}>
          <TaskForm submitLabel={title} {...form} run={runAndClose} onCancel={close} />
        </Dialog>
      )}
    </>
  );
}
