import type { DeliveryStatus } from '../../core/api/deliveries.ts';
import type { RecordView } from '../../core/api/records.ts';
import { insertRow } from '../../store/database.ts';
import { WORK_NEWS } from '../news.ts';
import type { Writing } from '../write/writing.ts';

/** A row of the outbox. While it is being sent it has a `lease`, which expires at `due_at`. */
export interface DeliveryRow {
  id: string;
  call: string;
  /** A `notify` row only records that the call was made; its mail is an `email` row. */
  kind: 'http' | 'code' | 'email' | 'notify';
  entity: string | null;
  record: string | null;
  event: string | null;
  /** The stay that a call with a handler belongs to. */
  stay: number | null;
  recipient: string | null;
  payload: string;
  status: DeliveryStatus;
  attempts: number;
  created_at: string;
  due_at: string | null;
  lease: string | null;
  reason: string | null;
  /** A reply that could not be applied. */
  reply: string | null;
}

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
  result: 'success' | 'retry' | 'failure';
  status?: number;
  body?: string;
  reason?: string;
  retryAfterMilliseconds?: number;
}

export function attemptFor(status: number, body: string | undefined): Attempt {
  if (status >= 200 && status < 300) return { result: 'success', status, body };
  const isPassing = status === 408 || status === 429 || status >= 500;
  return {
    result: isPassing ? 'retry' : 'failure',
    status,
    body,
    reason: `The receiver answered ${status}.`,
  };
}

export async function enqueue(
  writing: Writing,
  row: Pick<DeliveryRow, 'call' | 'kind'> & Partial<DeliveryRow>,
): Promise<string> {
  const { now, app, transaction } = writing;
  const id = app.newId();
  await insertRow(transaction, 'nf_outbox', {
    id,
    payload: '{}',
    status: 'pending',
    attempts: 0,
    created_at: now,
    due_at: now,
    ...row,
  });
  if (row.kind !== 'notify') writing.news.add(WORK_NEWS);
  return id;
}
