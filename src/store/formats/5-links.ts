import type { FormatChange } from './format.ts';

/** Secret links for people without an account, and the steps that were taken by one. */
export const LINKS = {
  tables: {
    nf_links: {
      key: { hash: 'text' },
      columns: { role: 'text', record: 'text', created_at: 'text', expires_at: 'text?' },
    },
    nf_unsent_links: {
      key: { carrier: 'text', placeholder: 'text' },
      columns: { stamp: 'text', role: 'text', record: 'text', created_at: 'text' },
    },
  },
  columns: { nf_history: { by_link: 'integer?' } },
  indexes: {
    nf_links_record: 'nf_links (record)',
    nf_unsent_links_record: 'nf_unsent_links (record)',
  },
} satisfies FormatChange;
