import type { Placement } from '@floating-ui/react-dom';
import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useEffect, useId, useState } from 'react';
import { Button, type ButtonProps } from './button.tsx';
import { useAnchored } from './floating.ts';
import { moveFocusWithArrows } from './keyboard.ts';

interface PopoverProps {
  button: ButtonProps;
  placement?: Placement;
  /** Rendered only while open. */
  children: (close: () => void) => ReactNode;
}

export function Popover({ button, placement, children }: PopoverProps) {
  const id = useId();
  const [open, setOpen] = useState(false);
  const { refs, popover, setPopover, floatingStyles, isPositioned } = useAnchored(open, placement);

  useEffect(() => {
    if (!isPositioned) return;
    const find = (selector: string) => popover?.querySelector<HTMLElement>(selector);
    (find('form input') ?? find('input, select, button'))?.focus({ preventScroll: true });
  }, [isPositioned, popover]);

  return (
    <>
      <Button {...button} ref={refs.setReference} popoverTarget={id} aria-expanded={open} />
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only passes keys between its items */}
      <div
        id={id}
        ref={setPopover}
        popover="auto"
        className="popover"
        style={{ ...floatingStyles, opacity: isPositioned ? 1 : 0 }}
        onToggle={(event) => {
          if (event.target === event.currentTarget) setOpen(event.newState === 'open');
        }}
        onKeyDown={(event) => moveFocusWithArrows(event, '.menu-item, [type=search]')}
      >
        {open && children(() => popover?.hidePopover())}
      </div>
    </>
  );
}

export interface MenuAction {
  label: string;
  icon?: LucideIcon;
  hint?: string;
  danger?: boolean;
  run: () => void;
}

export function MenuItem({ label, icon: Icon, hint, danger, run }: MenuAction) {
  return (
    <button type="button" className={`menu-item ${danger ? 'danger' : ''}`} onClick={run}>
      {Icon && <Icon aria-hidden />}
      <span className="grow">{label}</span>
      {hint && <span className="muted"> {hint}</span>}
    </button>
  );
}

export function Menu({
  actions,
  ...rest
}: Omit<PopoverProps, 'children'> & { actions: MenuAction[] }) {
  return (
    <Popover placement="bottom-end" {...rest}>
      {(close) =>
        actions.map((action) => (
          <MenuItem
            key={`${action.label} ${action.hint}`}
            {...action}
            run={() => {
              close();
              action.run();
            }}
          />
        ))
      }
    </Popover>
  );
}
