import { DELIVERY_STATUSES } from '../../core/api/deliveries.ts';
import { refusal } from '../../core/errors.ts';
import {
  deliveryRows,
  describeDelivery,
  retryDelivery,
} from '../../engine/calls/administration.ts';
import { markRead, readInbox } from '../../engine/calls/inbox.ts';
import { areDeliveriesPaused, resumeDeliveries } from '../../engine/calls/pause.ts';
import { listTimers, retryTimer } from '../../engine/timers/administration.ts';
import { type Call, PAGE_QUERY, type Route } from '../http/call.ts';
import { keyedRequest } from '../http/idempotency.ts';

function statusAmong<Status extends string>(
  call: Call,
  statuses: readonly Status[],
): Status | undefined {
  const status = call.query('status') || undefined;
  if (status === undefined || statuses.includes(status as Status))
    return status as Status | undefined;
  throw refusal('BAD_REQUEST', `\`status\` is one of ${statuses.join(', ')}.`, 'status');
}

function idsOf({ body: { ids } }: Call): string[] | undefined {
  if (
    ids === undefined ||
    (Array.isArray(ids) &&
      ids.every((id): id is string => typeof id === 'string' && /^[\w-]*$/.test(id)))
  )
    return ids;
  throw refusal('BAD_REQUEST', '`ids` must be a list of ids.', 'ids');
}

const forAdministrators = (route: Route): Route => ({
  ...route,
  handle(call) {
    call.requireAdministrator();
    return route.handle(call);
  },
});

const ADMINISTRATION: Route[] = [
  {
    method: 'POST',
    path: '/api/deliveries/resume',
    handle: async (call) => void (await resumeDeliveries(call.app.database)),
  },
  {
    method: 'GET',
    path: '/api/deliveries',
    query: ['status', ...PAGE_QUERY],
    async handle(call) {
      const { items, next } = await deliveryRows(
        call.context,
        statusAmong(call, DELIVERY_STATUSES),
        call.page,
      );
      return {
        items: await Promise.all(items.map((row) => describeDelivery(call.context, row))),
        next,
        paused: await areDeliveriesPaused(call.app.database),
      };
    },
  },
  {
    method: 'POST',
    path: '/api/deliveries/:id/retry',
    handle: (call) => retryDelivery(call.app, call.id, keyedRequest(call)),
  },
  {
    method: 'GET',
    path: '/api/timers',
    query: ['status', ...PAGE_QUERY],
    handle: (call) =>
      listTimers(call.context, statusAmong(call, ['pending', 'refused']) ?? 'pending', call.page),
  },
  {
    method: 'POST',
    path: '/api/timers/:id/retry',
    handle: (call) => retryTimer(call.app, call.id, keyedRequest(call)),
  },
];

export const DELIVERY_ROUTES: Route[] = [
  {
    method: 'GET',
    path: '/api/inbox',
    query: PAGE_QUERY,
    handle: (call) => readInbox(call.context, call.person(), call.page),
  },
  {
    method: 'POST',
    path: '/api/inbox/read',
    handle: (call) => markRead(call.app, call.person(), idsOf(call)),
  },
  ...ADMINISTRATION.map(forAdministrators),
];
