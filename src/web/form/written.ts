import type { WriteResult } from '../api/writes.ts';
import { t } from '../messages/catalogue.ts';
import { toast, toastWarning } from '../ui/toasts.tsx';

/** Says that a write is stored. If what should have followed is held up, that stays on the screen. */
export function toastWritten({ _heldUp: holdUps }: WriteResult, text: string): void {
  if (!holdUps) toast(text);
  else toastWarning(t.record.savedButHeldUp(holdUps.map(({ message }) => message).join(' ')));
}
