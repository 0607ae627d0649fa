import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

export interface ButtonProps extends ComponentProps<'button'> {
  look?: 'primary' | 'quiet' | 'danger';
  icon?: LucideIcon;
  /** Names a button that shows only its icon. */
  label?: string;
  /** Ignores presses but keeps the focus, which `disabled` would drop. */
  busy?: boolean;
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
      onClick={(event) => (busy ? event.preventDefault() : onClick?.(event))}
      {...rest}
    >
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}
