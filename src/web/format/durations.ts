import { numberFormat } from './region.ts';

const UNITS: Record<string, { name: string; ms: number }> = {
  d: { name: 'day', ms: 86_400_000 },
  h: { name: 'hour', ms: 3_600_000 },
  m: { name: 'minute', ms: 60_000 },
  s: { name: 'second', ms: 1000 },
  ms: { name: 'millisecond', ms: 1 },
};

function partsOf(duration: string) {
  return [...duration.matchAll(/(\d+)(ms|[dhms])/g)].flatMap(([, amount, symbol = '']) => {
    const unit = UNITS[symbol];
    return unit ? [{ ...unit, amount: Number(amount) }] : [];
  });
}

/** Seconds are left out once there is an hour or more. */
export function formatDuration(duration: string): string {
  const length = Math.abs(durationInMs(duration));
  const smallest = length >= 3_600_000 ? 60_000 : length >= 1000 ? 1000 : 1;
  const text = partsOf(duration)
    .filter((part) => part.ms >= smallest)
    .map(({ name, amount }) => numberFormat({ style: 'unit', unit: name }).format(amount))
    .join(' ');
  return duration.startsWith('-') ? `−${text}` : text;
}

export function durationInMs(duration: string): number {
  const length = partsOf(duration).reduce((sum, part) => sum + part.amount * part.ms, 0);
  return duration.startsWith('-') ? -length : length;
}

export function durationForTyping(duration: string): string {
  return duration.replace(/([a-z])(\d)/g, '$1 $2');
}

/** Reads `1d 2h 30m` and `1:30`. */
export function parseDuration(typed: string): string | null {
  const text = typed
    .toLowerCase()
    .replace(/(\d)\s+(?=\d)/g, '$1?')
    .replace(/\s/g, '')
    .replace(/min/g, 'm')
    .replace(/^(\d+):([0-5]\d)$/, '$1h$2m');
  return /^-?(?=\d)(\d+d)?(\d+h)?(\d+m)?(\d+s)?(\d+ms)?$/.test(text) ? text : null;
}
