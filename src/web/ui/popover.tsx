import * as DropdownMenu from '@radix-ui/react-dropdown-menu';
import * as RadixPopover from '@radix-ui/react-popover';
import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { Button, type ButtonProps } from './button.tsx';
import { moveFocusWithArrows } from './keyboard.ts';

const PLACEMENTS = {
  'bottom-start': { side: 'bottom', align: 'start' },
  'bottom-end': { side: 'bottom', align: 'end' },
  top: { side: 'top', align: 'center' },
  'top-start': { side: 'top', align: 'start' },
} as const;

interface OpenerProps {
  button: ButtonProps;
  placement?: keyof typeof PLACEMENTS;
}

/** What a menu and a popover have in common: their button, and where their content goes. */
function useOpener(placement: keyof typeof PLACEMENTS) {
  const [opener, setOpener] = useState<HTMLElement | null>(null);
  return {
    setOpener,
    /** Called before an action, so that a dialog which it opens hands the focus back to the button. */
    focusOpener: () => opener?.focus(),
    // Everything outside a modal dialog is covered and inert.
    container: opener?.closest('dialog'),
    content: {
      ...PLACEMENTS[placement],
      className: 'popover anchored',
      sideOffset: 4,
      collisionPadding: 8,
    },
  };
}

interface PopoverProps extends OpenerProps {
  /** Rendered only while open. */
  children: (close: () => void) => ReactNode;
}

export function Popover({ button, placement = 'bottom-start', children }: PopoverProps) {
  const id = useId();
  const [open, setOpen] = useState(false);
  const { setOpener, focusOpener, container, content } = useOpener(placement);

  function close() {
    focusOpener();
    setOpen(false);
  }

  function focusFirstInput(event: Event) {
    const input = (event.target as HTMLElement).querySelector<HTMLElement>('form input');
    if (!input) return;
    event.preventDefault();
    input.focus({ preventScroll: true });
  }

  return (
    <RadixPopover.Root open={open} onOpenChange={setOpen}>
      <RadixPopover.Trigger asChild>
        <Button {...button} id={id} ref={setOpener} />
      </RadixPopover.Trigger>
      <RadixPopover.Portal container={container}>
        <RadixPopover.Content
          {...content}
          aria-labelledby={id}
          onOpenAutoFocus={focusFirstInput}
          onKeyDown={(event) => moveFocusWithArrows(event, '.menu-item, [type=search]')}
        >
          {open && children(close)}
        </RadixPopover.Content>
      </RadixPopover.Portal>
    </RadixPopover.Root>
  );
}

export interface MenuAction {
  label: string;
  icon?: LucideIcon;
  hint?: string;
  danger?: boolean;
  run: () => void;
}

const itemClass = ({ danger }: MenuAction) => `menu-item ${danger ? 'danger' : ''}`;

function ItemFace({ label, icon: Icon, hint }: MenuAction) {
  return (
    <>
      {Icon && <Icon aria-hidden />}
      <span className="grow">{label}</span>
      {hint && <span className="muted"> {hint}</span>}
    </>
  );
}

/** A button in a popover that looks like the item of a menu. */
export function MenuItem(action: MenuAction) {
  return (
    <button type="button" className={itemClass(action)} onClick={action.run}>
      <ItemFace {...action} />
    </button>
  );
}

export function Menu(props: OpenerProps & { actions: MenuAction[] }) {
  const { button, placement = 'bottom-end', actions } = props;
  const { setOpener, focusOpener, container, content } = useOpener(placement);
  return (
    // A modal menu would add an inline style sheet, which the content security policy forbids.
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <Button {...button} ref={setOpener} />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal container={container}>
        <DropdownMenu.Content {...content}>
          {actions.map((action) => (
            <DropdownMenu.Item
              key={`${action.label} ${action.hint}`}
              className={itemClass(action)}
              onSelect={() => {
                focusOpener();
                action.run();
              }}
            >
              <ItemFace {...action} />
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
