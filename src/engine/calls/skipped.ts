import type { DeliveryRow } from '../../store/tables/outbox.ts';
import type { Step, Writing } from '../write/writing.ts';
import { enqueue } from './delivery.ts';

// Recipients who get no notification are shown to administrators, as deliveries that were skipped.

export const SKIP_REASONS = {
  inactive: 'Skipped: the person is not active.',
  cannotRead: 'Skipped: the person cannot read the record.',
  notAnAddress: 'Skipped: the recipient is not an email address.',
  noMail: 'Skipped: the address has no inbox here, and this server sends no mail.',
};

export interface Skipped {
  why: keyof typeof SKIP_REASONS;
  /** Absent for an address, which is a record's value and so is not shown. */
  person?: string;
}

/** One row for each reason, since a call to a role may skip hundreds of people at every event. */
export async function noteSkipped(writing: Writing, call: string, step: Step, all: Skipped[]) {
  for (const why of new Set(all.map((skipped) => skipped.why))) {
    const people = all.flatMap((skipped) => (skipped.why === why && skipped.person) || []);
    await enqueue(writing, {
      call,
      kind: 'email',
      entity: step.entity.name,
      record: step.after.id,
      event: step.action,
      status: 'skipped',
      due_at: null,
      reason: SKIP_REASONS[why],
      payload: JSON.stringify({ people: [...new Set(people)] }),
    });
  }
}

/** Undefined unless the row was written by `noteSkipped`. */
export function skippedPeople({ status, payload }: DeliveryRow): string[] | undefined {
  return status === 'skipped' ? JSON.parse(payload).people : undefined;
}
