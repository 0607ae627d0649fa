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
