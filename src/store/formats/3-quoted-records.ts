import type { FormatChange } from './format.ts';

/** Notifications and calls know which records they quote, so that erasing one finds them, and no others. */
export const QUOTED_RECORDS = {
  columns: {
    nf_outbox: { quoted: 'text?' },
    nf_notifications: { quoted: 'text?' },
  },
} satisfies FormatChange;
