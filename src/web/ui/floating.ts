import { autoUpdate, flip, offset, shift, size, useFloating } from '@floating-ui/react-dom';
import { useState } from 'react';

/** Places a picker's list below its input and inside the window. Its element takes `setPopover`. */
export function useAnchored(open: boolean) {
  const padding = 8;
  const [popover, setPopover] = useState<HTMLElement | null>(null);
  const anchored = useFloating<HTMLElement>({
    open,
    // Placing a closed one would lay out the whole page for nothing.
    elements: { floating: open ? popover : null },
    placement: 'bottom-start',
    strategy: 'fixed',
    transform: false,
    whileElementsMounted: autoUpdate,
    middleware: [
      offset(4),
      flip({ padding }),
      shift({ padding }),
      size({
        padding,
        apply({ elements, rects, availableHeight }) {
          elements.floating.style.setProperty('--anchor-width', `${rects.reference.width}px`);
          elements.floating.style.setProperty('--room', `${Math.max(availableHeight, 120)}px`);
        },
      }),
    ],
  });
  return { ...anchored, popover, setPopover };
}
