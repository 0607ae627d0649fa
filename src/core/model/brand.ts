import type { Color } from './names.ts';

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
