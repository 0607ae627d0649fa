import { COLORS, type Color } from './names.ts';

/** The named colours, as `web/styles/tokens.css` has them. */
const HEX: Record<Color, string> = {
  gray: '#6b7280',
  red: '#dc2626',
  orange: '#ea580c',
  yellow: '#ca8a04',
  green: '#16a34a',
  teal: '#0d9488',
  blue: '#2563eb',
  purple: '#7c3aed',
  pink: '#db2777',
};

/** An application's colour as `#rrggbb`, for mail and documents. */
export const brandColor = (color = '#27364a') =>
  color.startsWith('#') ? color : HEX[color as Color];

/** Gives `#rrggbb` or one of `COLORS`. */
export function parseColor(written: string): string | undefined {
  if (/^#[0-9a-f]{3}$/i.test(written)) return written.toLowerCase().replace(/\w/g, '$&$&');
  if (/^#[0-9a-f]{6}$/i.test(written)) return written.toLowerCase();
  return COLORS.find((color) => color === written);
}

export const LOGO_TYPES: Record<string, string> = {
  svg: 'image/svg+xml',
  png: 'image/png',
  jpg: 'image/jpeg',
  jpeg: 'image/jpeg',
  webp: 'image/webp',
  avif: 'image/avif',
  gif: 'image/gif',
};

export const LOGOS = '/_/logos/';

/** Where a logo in the application's folder is served. */
export const logoAddress = (path: string) =>
  LOGOS + path.split('/').map(encodeURIComponent).join('/');
