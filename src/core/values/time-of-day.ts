// A time of day is `HH:MM`, so that it compares as text. It has no date and no zone.

export const MINUTES_PER_DAY = 1440;

/** Takes seconds as well, if they are zero. */
export function parseTimeOfDay(text: string): string | undefined {
  return /^((?:[01]\d|2[0-3]):[0-5]\d)(:00(\.0+)?)?$/.exec(text)?.[1];
}

export const minutesOf = (time: string) => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));

/** The clock's reading so many minutes after any midnight. */
export function timeOfDayAt(minutes: number): string {
  const within = ((minutes % MINUTES_PER_DAY) + MINUTES_PER_DAY) % MINUTES_PER_DAY;
  return [Math.floor(within / 60), within % 60]
    .map((part) => String(part).padStart(2, '0'))
    .join(':');
}

const WRITTEN = /^(\d\d?)(?:([:.h]?)([0-5]\d)(?::00)?)? ?(?:([ap])\.? ?m\.?|(uhr|h))?$/;

/**
 * As people write one: `9:30`, `9:30 pm`, `9 Uhr`. In a form `9`, `930` and `9.30` will do as well,
 * which in a file may be any number.
 */
export function parseWrittenTimeOfDay(text: string, isTyped = false): string | undefined {
  const plain = text.normalize('NFKC').toLowerCase().trim();
  const [, hours, mark, minutes = '00', half, unit] = WRITTEN.exec(plain) ?? [];
  const isClear = isTyped || half || unit || (mark && mark !== '.');
  if (!hours || !isClear || Number(hours) > (half ? 12 : 23)) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours);
  return timeOfDayAt(hour * 60 + Number(minutes));
}
