import type { DeliveryKind } from '../model/call-kinds.ts';
import type { Paged, Reference } from './records.ts';

export interface Inbox extends Paged<Notification> {
  unread: number;
}

export interface Notification {
  id: string;
  at: string;
  subject: string;
  /** Plain text. */
  text: string;
  /** Both are null for a call with a schedule. */
  entity: string | null;
  record: string | null;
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

/** A queued call or mail, as administrators see it. */
export interface Delivery {
  id: string;
  /** The call's name; `email` for notification mail, and `account-mail` for invitations and the like. */
  call: string;
  kind: DeliveryKind;
  entity: string | null;
  record: string | null;
  status: DeliveryStatus;
  attempts: number;
  createdAt: string;
  dueAt: string | null;
  reason: string | null;
  /** The records that it is about; several for a digest. A title is null unless the caller reads it. */
  records: (Reference & { entity: string })[];
  /** Whom a mail is for, or who was skipped. */
  people: Reference[];
  /** Where a mail goes. */
  address: string | null;
  /** What the other side last said, cut short. */
  answer: string | null;
  retryable: boolean;
  /** What can be done about one that went wrong and cannot be retried. */
  advice: string | null;
}

/** After a restore they are `paused`: nothing is sent until an administrator resumes them. */
export interface Deliveries extends Paged<Delivery> {
  paused: boolean;
}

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

/** A delivery under `dev`, with what would have been sent. */
export interface DevCall extends Delivery {
  /** Variables stand as `${NAME}`. */
  request?: { method: string; url: string; headers: Record<string, string>; body: string | null };
  email?: {
    to: string;
    subject: string;
    text: string;
    from?: string;
    replyTo?: string;
    attachments: string[];
  };
}
