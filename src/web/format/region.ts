import type { Region } from '../../core/values/localized.ts';

export const region: Region = { locale: 'en', timezone: 'UTC' };

export function setRegion(locale: string, timezone: string): void {
  Object.assign(region, { locale, timezone });
}
