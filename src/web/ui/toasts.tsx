import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { useSyncExternalStore } from 'react';
import type { Fault } from '../../core/errors.ts';
import { isUnanswered } from '../api/idempotency.ts';
import { t } from '../messages/catalogue.ts';
import { errorText, faultsOf } from '../messages/faults.ts';
import { Button } from './button.tsx';
import { Why } from './why.tsx';

const SHOWN_MS = 5000;

let current: {
  text: string;
  failed: boolean;
  faults?: Fault[];
  retry?: () => void;
  isLasting?: boolean;
} | null = null;
let timer: ReturnType<typeof setTimeout> | undefined;
const listeners = new Set<() => void>();

function show(next: typeof current): void {
  clearTimeout(timer);
  current = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function toast(text: string): void {
  show({ text, failed: false });
  timer = setTimeout(() => show(null), SHOWN_MS);
}

/** For what went wrong after a write was stored. It stays on the next page, too. */
export function toastWarning(text: string): void {
  show({ text, failed: true, isLasting: true });
}

/**
 * Takes a failure away once it no longer holds: all when their page is left, and with `code`, one of
 * that kind. A write that may have been stored stays, since only its toast can repeat it.
 */
export function forgetFailure(code?: string): void {
  if (!current?.failed || current.retry || current.isLasting) return;
  if (!code || current.faults?.[0]?.code === code) show(null);
}

/** A failure stays until it is dismissed, no longer holds, or something else is said. */
export function toastFailure(reason: unknown): void {
  show({
    text: typeof reason === 'string' ? reason : errorText(reason),
    failed: true,
    faults: faultsOf(reason),
  });
}

/** Offers to repeat a write that got no answer, since the button that sent it may be gone. */
export function toastWriteFailure(error: unknown, repeat: () => void): void {
  function retry() {
    show(null);
    repeat();
  }
  const faults = faultsOf(error);
  const text = [errorText(error), ...new Set(faults.flatMap(({ help }) => help ?? []))].join(' ');
  show({ text, failed: true, faults, ...(isUnanswered(error) && { retry }) });
}

export function Toasts() {
  const shown = useSyncExternalStore(subscribe, () => current);
  return (
    <div className="toasts" role="status">
      {shown && (
        <div className={`toast ${shown.failed ? 'failed' : ''}`}>
          {shown.failed ? <CircleAlert aria-hidden /> : <CircleCheck aria-hidden />}
          <span>{shown.text}</span>
          {shown.retry && <Button onClick={shown.retry}>{t.common.retry}</Button>}
          <Why faults={shown.faults ?? []} />
          <Button look="quiet" icon={X} label={t.common.dismiss} onClick={() => show(null)} />
        </div>
      )}
    </div>
  );
}
