/** The application's locale and zone. The viewer's own are never used. */
export const region = { locale: 'en', timezone: 'UTC' };

const numberFormats = new Map<string, Intl.NumberFormat>();
const dateFormats = new Map<string, Intl.DateTimeFormat>();

export function setRegion(locale: string, timezone: string): void {
  if (locale === region.locale && timezone === region.timezone) return;
  Object.assign(region, { locale, timezone });
  numberFormats.clear();
  dateFormats.clear();
}

function remembered<Format>(known: Map<string, Format>, options: object, make: () => Format) {
  const key = JSON.stringify(options);
  const format = known.get(key) ?? make();
  known.set(key, format);
  return format;
}

// Latin digits and the Gregorian calendar, so that whatever is shown can be typed back.
export function numberFormat(options: Intl.NumberFormatOptions = {}): Intl.NumberFormat {
  return remembered(
    numberFormats,
    options,
    () => new Intl.NumberFormat(region.locale, { numberingSystem: 'latn', ...options }),
  );
}

export function dateFormat(options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
  const fixed = { numberingSystem: 'latn', calendar: 'gregory', timeZone: region.timezone };
  return remembered(
    dateFormats,
    options,
    () => new Intl.DateTimeFormat(region.locale, { ...fixed, ...options }),
  );
}
