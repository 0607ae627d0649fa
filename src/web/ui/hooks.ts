import { useEffect, useState, useSyncExternalStore } from 'react';

export function useDebounced<Value>(value: Value, delayMs: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return settled;
}

const PHONE = '(max-width: 760px)';

function onPhoneChange(notify: () => void) {
  const media = matchMedia(PHONE);
  media.addEventListener('change', notify);
  return () => media.removeEventListener('change', notify);
}

export function useIsPhone(): boolean {
  return useSyncExternalStore(onPhoneChange, () => matchMedia(PHONE).matches);
}
