// A page that changes under the pointer can send a press to the wrong control, or to none. These
// guards watch the whole document, so they cover every screen, menu and dialog.

const CONTROL =
  'button, a[href], label, [type=checkbox], [type=radio], [role=menuitem], tr[data-picked]';

/** How long a control ignores a repeated tap after it has appeared where the first tap was. */
const GUARD_MS = 1000;
/** How long after a tap its effects are expected, which includes a slow answer from the server. */
const WATCH_MS = 15_000;
/** How far a second tap may land from the first and still be taken for a repeat. */
const SAME_SPOT_PX = 24;
/** A finger, unlike a mouse, does not hit the same point twice. */
const FINGER_OFFSETS = [
  [0, 0],
  [-10, 0],
  [10, 0],
  [0, -10],
  [0, 10],
] as const;

interface Tap {
  x: number;
  y: number;
  isTouch: boolean;
}

function controlOf(target: EventTarget | null): HTMLElement | null {
  return target instanceof Element ? target.closest(CONTROL) : null;
}

function controlsAt({ x, y, isTouch }: Tap): HTMLElement[] {
  const offsets = isTouch ? FINGER_OFFSETS : FINGER_OFFSETS.slice(0, 1);
  return offsets.flatMap(([dx, dy]) => controlOf(document.elementFromPoint(x + dx, y + dy)) ?? []);
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Marks each control that appears at the tap as `data-guarded` for a moment. */
function watchTap(tap: Tap) {
  // With their text, since React may reuse a button's element for another action.
  const known = new Map(controlsAt(tap).map((control) => [control, control.textContent]));
  const guarded = new Set<HTMLElement>();

  function release(control: HTMLElement) {
    guarded.delete(control);
    delete control.dataset.guarded;
  }

  const observer = new MutationObserver(() => {
    for (const control of controlsAt(tap)) {
      if (known.get(control) === control.textContent) continue;
      known.set(control, control.textContent);
      guarded.add(control);
      control.dataset.guarded = '';
      setTimeout(() => guarded.has(control) && release(control), GUARD_MS);
    }
  });
  observer.observe(document.body, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });
  setTimeout(() => observer.disconnect(), WATCH_MS);

  return {
    isNear: ({ clientX, clientY }: MouseEvent) =>
      Math.hypot(clientX - tap.x, clientY - tap.y) <= SAME_SPOT_PX,
    isGuarding: () => guarded.size > 0,
    stop() {
      observer.disconnect();
      guarded.forEach(release);
    },
  };
}

/** The second tap of a double tap must not hit what the first brought there, such as the next step. */
function guardRepeatedTaps(): void {
  let watch: ReturnType<typeof watchTap> | undefined;
  let isTouch = false;

  function stop() {
    watch?.stop();
    watch = undefined;
  }

  function onPointer(event: PointerEvent) {
    isTouch = event.pointerType === 'touch';
    if (!watch?.isNear(event)) stop();
  }

  function onClick(event: MouseEvent) {
    // Clicks from the keyboard have no position.
    if (event.detail === 0) return;
    if (watch?.isGuarding()) return swallow(event);
    stop();
    watch = watchTap({ x: event.clientX, y: event.clientY, isTouch });
  }

  // Whoever moves on, scrolls or types means what they press next.
  addEventListener('pointerdown', onPointer, true);
  addEventListener('pointermove', onPointer, true);
  for (const type of ['wheel', 'keydown', 'input'])
    addEventListener(type, stop, { capture: true, passive: true });
  addEventListener('click', onClick, true);
}

/**
 * Pressing a button takes the focus from an input, whose error may then appear and push the button
 * away before the release. The browser sends the button no click in that case, so this does.
 */
function keepDisplacedClicks(): void {
  let pressed: { control: HTMLElement; box: DOMRect } | undefined;

  // Mouse events rather than pointer events, because on a touch screen too these move the focus.
  function onPress({ target, button }: MouseEvent) {
    const control = button === 0 ? controlOf(target) : null;
    pressed = control ? { control, box: control.getBoundingClientRect() } : undefined;
  }

  function onClick(event: MouseEvent) {
    if (!pressed || event.detail === 0) return;
    const { control, box } = pressed;
    pressed = undefined;
    const { clientX: x, clientY: y, target } = event;
    const isWhereItWas = x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
    if (!isWhereItWas || !control.isConnected || control.contains(target as Node)) return;
    swallow(event);
    control.click();
  }

  addEventListener('mousedown', onPress, true);
  addEventListener('click', onClick, true);
}

export function installPointerGuards(): void {
  guardRepeatedTaps();
  keepDisplacedClicks();
}
