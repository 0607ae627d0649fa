import type { FormatChange } from './format.ts';

/** Schedules, what receivers answered, what arrived at endpoints, and addresses that nobody has confirmed. */
export const OTHER_SYSTEMS = {
  tables: {
    nf_schedules: { key: { call: 'text' }, columns: { cron: 'text', due_at: 'text' } },
    nf_arrivals: {
      key: { id: 'text' },
      columns: {
        route: 'text',
        at: 'text',
        once: 'text?',
        outcome: 'text',
        reason: 'text?',
        body: 'text?',
      },
    },
    nf_seen: { key: { route: 'text', hash: 'text' }, columns: { at: 'text' } },
    nf_unconfirmed: { key: { person: 'text' }, columns: { since: 'text' } },
  },
  columns: { nf_outbox: { answer: 'text?' } },
  indexes: { nf_arrivals_refused: 'nf_arrivals (route) WHERE body IS NOT NULL' },
} satisfies FormatChange;
