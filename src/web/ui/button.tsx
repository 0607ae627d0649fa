import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, MouseEvent } from 'react';

export interface ButtonProps extends ComponentProps<'button'> {
  look?: 'primary' | 'quiet' | 'danger';
  icon?: LucideIcon;
  /** Names a button that shows only its icon. */
  label?: string;
  /** Ignores presses but keeps the focus, which `disabled` would drop. */
  busy?: boolean;
}

let lastPressed: Element | undefined;

/** The first click of two can bring another button under the pointer, such as a record's next step. */
function isStray({ detail, currentTarget }: MouseEvent): boolean {
  if (detail > 1) return currentTarget !== lastPressed;
  lastPressed = currentTarget;
  return false;
}

export function Button(props: ButtonProps) {
  const { look, icon: Icon, label, busy, className, children, onClick, ...rest } = props;
  return (
    <button
      type="button"
      className={['button', look, !children && 'icon-only', className].filter(Boolean).join(' ')}
      aria-label={label}
      title={label}
      aria-disabled={busy || undefined}
      onClick={(event) => (isStray(event) || busy ? event.preventDefault() : onClick?.(event))}
      {...rest}
    >
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}
