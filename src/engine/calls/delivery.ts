import type { JsonValue, RecordView } from '../../core/api/records.ts';
import type { Message } from '../../core/messages/catalogue.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { parseJson } from '../../core/values/json.ts';
import type { Value } from '../../core/values/value.ts';
import { type DeliveryRow, outboxTable } from '../../store/tables/outbox.ts';
import { WORK_EVENT } from '../change-events.ts';
import type { FixedDocument } from '../documents/fixed.ts';
import type { Step, WriteContext } from '../write/write-context.ts';

// For the scenario runner, which may not import the store.
export type { DeliveryRow };

/** Text in which variables are yet to be filled in. */
export type Unsent = (string | { env: string })[];

export interface HttpPayload {
  method: string;
  url: Unsent;
  headers: { name: string; value: Unsent }[];
  /** JSON, whatever it is sent as. */
  body: string | null;
  format?: 'form';
  sign?: string;
  timeoutMilliseconds: number;
  attempts?: number;
  /** Why it cannot be sent. */
  fault?: string;
}

export interface CodePayload {
  module: string;
  export: string;
  /** Null on a schedule. */
  record: RecordView | null;
  /** For a call that a transition asks. */
  input?: Record<string, JsonValue>;
}

/** What a mail that goes alone has beyond its text. */
export interface MailPayload {
  isAlone: true;
  from?: string;
  replyTo?: string;
  invite?: string;
  /** A document is named with its entity in the mail's row, and comes without its template. */
  attach: ({ file: string } | { document: string; fixed: FixedDocument })[];
}

/** What came of one attempt. `body` is text, read as JSON where it is JSON. */
export interface Attempt {
  /** A mail is `skipped` when there is nobody to send it to, or nothing that they may be told. */
  result: 'success' | 'retry' | 'failure' | 'skipped';
  status?: number;
  body?: string;
  reason?: Message;
  /** A mail server's own words. */
  words?: string;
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

/** As much of a delivery as it takes to send it. */
export type Question = Pick<
  DeliveryRow,
  'id' | 'call' | 'kind' | 'entity' | 'record' | 'event' | 'payload'
>;

/** A body as expressions see it: JSON where it is JSON, else text. */
export function parsedBody(text: string | undefined): Value {
  try {
    return text ? parseJson(text, { lastWins: true }) : null;
  } catch {
    return text ?? null;
  }
}

export const responseOf = ({ status, body }: Attempt) => ({
  status: status ? Decimal.from(status) : null,
  body: parsedBody(body),
});

const LONGEST_ANSWER = 500;

/** What administrators are shown of a reply. That of a success goes into the record, and stays hidden unless it could not. */
export function answerOf(
  { result, status, body, words }: Attempt,
  isUnapplied = false,
): string | null {
  const text =
    words ?? [status, (result !== 'success' || isUnapplied) && body].filter(Boolean).join(' ');
  return (
    text
      .slice(0, LONGEST_ANSWER)
      .toWellFormed()
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim() || null
  );
}

/** What a delivery is about. One that a schedule queued has no step. */
export const occasionOf = (step: Step | undefined) => ({
  entity: step?.entity.name ?? null,
  record: step?.after.id ?? null,
  event: step?.action ?? null,
});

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
