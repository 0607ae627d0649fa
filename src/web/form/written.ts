import type { WriteResult } from '../api/writes.ts';
import { t } from '../messages/catalogue.ts';
import { toast, toastFailure } from '../ui/toasts.tsx';

/** Says that a write is stored. If what should have followed is held up, that stays on the screen. */
export function toastWritten({ _heldUp: holdUps }: WriteResult, text: string): void {
  if (!holdUps) toast(text);
  else toastFailure(t.record.savedButHeldUp(holdUps.map(({ message }) => message).join(' ')));
}
