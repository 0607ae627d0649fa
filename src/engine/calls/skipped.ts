import type { DeliveryRow } from '../../store/tables/outbox.ts';
import { messagesOf } from '../context.ts';
import type { Step, WriteContext } from '../write/write-context.ts';
import { enqueue, occasionOf } from './delivery.ts';

// Recipients who get no notification are shown to administrators, as deliveries that were skipped.

export interface Skipped {
  why: 'inactive' | 'cannotRead' | 'notAnAddress' | 'noMail';
  /** Absent for an address, which is a record's value and so is not shown. */
  person?: string;
}

/** One row for each reason, since a call to a role may skip hundreds of people at every event. */
export async function noteSkipped(
  writing: WriteContext,
  call: string,
  step: Step | undefined,
  all: Skipped[],
) {
  for (const why of new Set(all.map((skipped) => skipped.why))) {
    const people = all.flatMap((skipped) => (skipped.why === why && skipped.person) || []);
    await enqueue(writing, {
      call,
      kind: 'email',
      ...occasionOf(step),
      status: 'skipped',
      due_at: null,
      reason: messagesOf(writing.app).deliveries[why],
      payload: JSON.stringify({ people: [...new Set(people)] }),
    });
  }
}

/** Undefined unless the row was written by `noteSkipped`. */
export function skippedPeople({ status, payload }: DeliveryRow): string[] | undefined {
  return status === 'skipped' ? JSON.parse(payload).people : undefined;
}
