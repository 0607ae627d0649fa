import type { Region } from '../../core/values/localized.ts';

export const region: Region = { locale: 'en', timezone: 'UTC' };

/** Takes the application's purpose. */
export function setRegion({ locale, timezone, times }: Region): void {
  const own = new Intl.DateTimeFormat().resolvedOptions().timeZone ?? timezone;
  const [shown, otherZone] = times === 'viewer' ? [own, timezone] : [timezone, own];
  Object.assign(region, { locale, timezone: shown, times, otherZone });
}
