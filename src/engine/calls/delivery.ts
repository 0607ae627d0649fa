import type { RecordView } from '../../core/api/records.ts';
import type { Message } from '../../core/messages/catalogue.ts';
import { type DeliveryRow, outboxTable } from '../../store/tables/outbox.ts';
import { WORK_EVENT } from '../change-events.ts';
import type { WriteContext } from '../write/write-context.ts';

// For the scenario runner, which may not import the store.
export type { DeliveryRow };

/** Text in which variables are yet to be filled in. */
export type Unsent = (string | { env: string })[];

export interface HttpPayload {
  method: string;
  url: Unsent;
  headers: { name: string; value: Unsent }[];
  body: string | null;
  sign?: string;
  timeoutMilliseconds: number;
  attempts?: number;
  /** Why it cannot be sent. */
  fault?: string;
}

export interface CodePayload {
  module: string;
  export: string;
  record: RecordView;
}

/** What came of one attempt. `body` is text, read as JSON where it is JSON. */
export interface Attempt {
  /** A mail is `skipped` when there is nobody to send it to, or nothing that they may be told. */
  result: 'success' | 'retry' | 'failure' | 'skipped';
  status?: number;
  body?: string;
  reason?: Message;
  retryAfterMilliseconds?: number;
}

export function attemptFor(status: number, body: string | undefined): Attempt {
  if (status >= 200 && status < 300) return { result: 'success', status, body };
  const isPassing = status === 408 || status === 429 || status >= 500;
  return {
    result: isPassing ? 'retry' : 'failure',
    status,
    body,
    reason: (m) => m.deliveries.answered(status),
  };
}

export async function enqueue(
  writing: WriteContext,
  row: Pick<DeliveryRow, 'call' | 'kind'> & Partial<DeliveryRow>,
): Promise<string> {
  const { now, app, transaction } = writing;
  const id = row.id ?? app.newId();
  await outboxTable.insert(transaction, {
    id,
    payload: '{}',
    status: 'pending',
    attempts: 0,
    created_at: now,
    due_at: now,
    ...row,
  });
  if (row.due_at !== null) writing.changeEvents.add(WORK_EVENT);
  return id;
}
