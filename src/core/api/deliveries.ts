import type { DeliveryKind } from '../model/call-kinds.ts';
import type { Paged, Reference } from './records.ts';

/** `GET /api/inbox?after=`, newest first. `POST /api/inbox/read` takes `{ ids }`, or `{}` for all. */
export interface Inbox extends Paged<Notification> {
  unread: number;
}

export interface Notification {
  id: string;
  at: string;
  subject: string;
  /** Plain text. */
  text: string;
  entity: string;
  record: string;
  read: boolean;
}

export const DELIVERY_STATUSES = [
  'pending',
  'delivered',
  'failed',
  'unapplied',
  'cancelled',
  'skipped',
] as const;

export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

/**
 * For administrators: `GET /api/deliveries?status=&after=` (paged, newest first) and
 * `POST /api/deliveries/{id}/retry`, which sends a pending or failed call again now and tries an
 * unapplied reply again without sending. They hold no business data.
 */
export interface Delivery {
  id: string;
  /** The call's name; `email` for mail that gathers notifications. */
  call: string;
  kind: DeliveryKind;
  entity: string | null;
  record: string | null;
  status: DeliveryStatus;
  attempts: number;
  createdAt: string;
  dueAt: string | null;
  reason: string | null;
  /** Whom a mail is for, or who was skipped. An address that is no account's is not shown. */
  people: Reference[];
  retryable: boolean;
}

/** After a restore nothing is sent until an administrator calls `POST /api/deliveries/resume`. */
export interface Deliveries extends Paged<Delivery> {
  paused: boolean;
}

/**
 * For administrators: `GET /api/timers?status=pending|refused&after=` (paged, soonest first) and
 * `POST /api/timers/{id}/retry`, for a refused one.
 */
export interface Timer {
  id: string;
  kind: 'timer' | 'auto';
  entity: string;
  record: string;
  transition: string;
  status: 'pending' | 'refused';
  dueAt: string | null;
  reason: string | null;
}

/**
 * Under `dev`: `GET /api/dev/calls` gives `{ items }`, newest first, and
 * `POST /api/dev/calls/{id}/reply` with `{ status, body }` answers a pending `http` call.
 */
export interface DevCall extends Delivery {
  /** Variables stand as `${NAME}`. */
  request?: { method: string; url: string; headers: Record<string, string>; body: string | null };
  email?: { to: string; subject: string; text: string };
}
