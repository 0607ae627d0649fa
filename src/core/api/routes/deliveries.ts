import { kindsIn } from '../../kinds.ts';
import { DELIVERY_KINDS } from '../../model/call-kinds.ts';
import { DELIVERY_STATUSES, type Delivery, type Notification, type Timer } from '../deliveries.ts';
import type { RouteTable } from '../route.ts';
import {
  arrayOf,
  component,
  FLAG,
  INTEGER,
  object,
  oneOf,
  optional,
  TEXT,
  TEXT_OR_NULL,
} from '../schema.ts';
import { PAGING, paged, REFERENCE } from './shapes.ts';

const NOTIFICATION = component<Notification>('_Notification', {
  id: TEXT,
  at: TEXT,
  subject: TEXT,
  text: TEXT,
  entity: TEXT_OR_NULL,
  record: TEXT_OR_NULL,
  read: FLAG,
});

const DELIVERY = component<Delivery>('_Delivery', {
  id: TEXT,
  call: TEXT,
  kind: oneOf(kindsIn(DELIVERY_KINDS)),
  entity: TEXT_OR_NULL,
  record: TEXT_OR_NULL,
  status: oneOf(DELIVERY_STATUSES),
  attempts: INTEGER,
  createdAt: TEXT,
  dueAt: TEXT_OR_NULL,
  reason: TEXT_OR_NULL,
  records: arrayOf(object({ id: TEXT, title: TEXT_OR_NULL, entity: TEXT })),
  people: arrayOf(REFERENCE),
  address: TEXT_OR_NULL,
  answer: TEXT_OR_NULL,
  retryable: FLAG,
  advice: TEXT_OR_NULL,
});

const TIMER_STATUS = oneOf(['pending', 'refused']);

const TIMER = component<Timer>('_Timer', {
  id: TEXT,
  kind: oneOf(['timer', 'auto']),
  entity: TEXT,
  record: TEXT,
  transition: TEXT,
  status: TIMER_STATUS,
  dueAt: TEXT_OR_NULL,
  reason: TEXT_OR_NULL,
});

export const DELIVERY_ROUTES = {
  'GET /api/inbox': {
    id: 'getInbox',
    summary: "The caller's notifications, newest first",
    access: 'person',
    query: object(PAGING),
    result: object({ ...paged(NOTIFICATION), unread: INTEGER }),
  },
  'POST /api/inbox/read': {
    id: 'markRead',
    summary: 'Mark notifications as read',
    access: 'person',
    body: object({
      ids: optional(arrayOf<string>({ ...TEXT, pattern: '^[\\w-]*$' }), 'All of them by default'),
    }),
  },
  'GET /api/deliveries': {
    id: 'getDeliveries',
    summary: 'Calls and mail, newest first',
    access: 'administrator',
    query: object({ status: optional(oneOf(DELIVERY_STATUSES), 'Any by default'), ...PAGING }),
    result: object({ ...paged(DELIVERY), paused: FLAG }),
  },
  'POST /api/deliveries/resume': {
    id: 'resumeDeliveries',
    summary: 'Resume the deliveries that a restore paused',
    access: 'administrator',
  },
  'POST /api/deliveries/:id/retry': {
    id: 'retryDelivery',
    summary: 'Send a call again, or try again to apply its reply',
    access: 'administrator',
    headers: ['Idempotency-Key'],
    result: DELIVERY,
  },
  'GET /api/timers': {
    id: 'getTimers',
    summary: 'Timers, soonest first',
    access: 'administrator',
    query: object({ status: optional(TIMER_STATUS, '`pending` by default'), ...PAGING }),
    result: object(paged(TIMER)),
  },
  'POST /api/timers/:id/retry': {
    id: 'retryTimer',
    summary: 'Try a refused timer again',
    access: 'administrator',
    headers: ['Idempotency-Key'],
  },
} satisfies RouteTable;
