import { X } from 'lucide-react';
import { type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import { createPortal } from 'react-dom';
import { t } from '../messages/catalogue.ts';
import { Button } from './button.tsx';
import { focusFirstInput } from './keyboard.ts';

interface DialogProps {
  title: string;
  subtitle?: string;
  /** Without it the dialog cannot be dismissed. */
  onClose?: () => void;
  kind?: 'small' | 'wide' | 'palette' | 'drawer';
  children: ReactNode;
}

const FIRST_CONTROL = '[data-autofocus], input:not([tabindex="-1"]), textarea, select';

/** Open while mounted. Only dialogs that hold no typing close on a click outside. */
export function Dialog({ title, subtitle, onClose, kind, children }: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const light = kind === 'palette' || kind === 'drawer';

  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    const stop = dialog && focusFirstInput(dialog, FIRST_CONTROL);
    return () => {
      stop?.();
      dialog?.close();
    };
  }, []);

  return createPortal(
    <dialog
      ref={ref}
      className={`dialog ${kind ?? ''}`}
      aria-labelledby={titleId}
      onClose={({ target, currentTarget }) => {
        if (target !== currentTarget || currentTarget.open || !currentTarget.isConnected) return;
        if (onClose) onClose();
        else currentTarget.showModal();
      }}
      onPointerDown={(event) => {
        if (light && event.target === event.currentTarget) onClose?.();
      }}
    >
      <header className={light ? 'visually-hidden' : 'dialog-header'}>
        <div>
          <h2 id={titleId}>{title}</h2>
          {subtitle && <p className="muted">{subtitle}</p>}
        </div>
        {onClose && !light && (
          <Button look="quiet" icon={X} label={t.common.close} onClick={onClose} />
        )}
      </header>
      <div className="dialog-body">{children}</div>
    </dialog>,
    document.body,
  );
}
