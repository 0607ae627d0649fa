import type { DELIVERY_ROUTES } from '../../core/api/routes/deliveries.ts';
import {
  deliveryRows,
  describeDelivery,
  retryDelivery,
} from '../../engine/calls/administration.ts';
import { markRead, readInbox } from '../../engine/calls/inbox.ts';
import { areDeliveriesPaused, resumeDeliveries } from '../../engine/calls/pause.ts';
import { listTimers, retryTimer } from '../../engine/timers/administration.ts';
import type { Handlers } from '../http/handlers.ts';
import { keyedRequest } from '../http/idempotency.ts';

export const DELIVERY_HANDLERS: Handlers<typeof DELIVERY_ROUTES> = {
  'GET /api/inbox': (call, { query }) => readInbox(call.context, call.person(), query),
  'POST /api/inbox/read': (call, { body }) => markRead(call.app, call.person(), body.ids),
  async 'GET /api/deliveries'({ app, context }, { query }) {
    const { items, next } = await deliveryRows(context, query.status, query);
    return {
      items: await Promise.all(items.map((row) => describeDelivery(context, row))),
      next,
      paused: await areDeliveriesPaused(app.database),
    };
  },
  'POST /api/deliveries/resume': async ({ app }) => void (await resumeDeliveries(app.database)),
  'POST /api/deliveries/:id/retry': (call, { params }) =>
    retryDelivery(call.app, params.id, keyedRequest(call), call.context.actor),
  'GET /api/timers': ({ context }, { query }) =>
    listTimers(context, query.status ?? 'pending', query),
  'POST /api/timers/:id/retry': (call, { params }) =>
    retryTimer(call.app, params.id, keyedRequest(call)),
};
