import { CircleCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { isReadable, type WriteResult } from '../api/writes.ts';
import { CreateForm, type CreateFormProps } from '../form/create-form.tsx';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { recordPath } from '../navigation/record-paths.ts';
import { Button } from '../ui/button.tsx';
import { LinkedText } from '../ui/linked-text.tsx';
import { Empty } from '../ui/states.tsx';

type SendableFormProps = Omit<CreateFormProps, 'onCreated'> & {
  /** Says whether it has moved on. Otherwise the form's closing words are shown. */
  onCreated?: (written: WriteResult) => boolean;
  /** Stands above the form. */
  children?: ReactNode;
};

export function SendableForm({ onCreated, children, ...form }: SendableFormProps) {
  const app = useApplication();
  const [sent, setSent] = useState<WriteResult | null>(null);
  if (!sent) {
    return (
      <div className="stack">
        {children}
        <CreateForm {...form} onCreated={(written) => onCreated?.(written) || setSent(written)} />
      </div>
    );
  }
  return (
    <div role="status" tabIndex={-1} className="sent" ref={focus}>
      <Empty
        icon={CircleCheck}
        title={<LinkedText text={sent._done || t.form.sent} />}
        text={sent._heldUp?.[0]?.message}
      >
        {isReadable(sent) && (
          <Link className="button primary" href={recordPath(app, form.entity.name, sent)}>
            {t.form.openSent}
          </Link>
        )}
        <Button onClick={() => setSent(null)}>{t.form.sendAnother}</Button>
      </Empty>
    </div>
  );
}

function focus(element: HTMLElement | null): void {
  element?.focus();
}
