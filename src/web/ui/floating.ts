import {
  autoUpdate,
  flip,
  offset,
  type Placement,
  shift,
  size,
  useFloating,
} from '@floating-ui/react-dom';

/** Places a popover beside its anchor and inside the window. */
export function useAnchored(open: boolean, placement: Placement = 'bottom-start') {
  const padding = 8;
  return useFloating<HTMLElement>({
    open,
    placement,
    strategy: 'fixed',
    transform: false,
    whileElementsMounted: open ? autoUpdate : undefined,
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
}
