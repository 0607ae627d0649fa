import type { ARRIVAL_ROUTES } from '../../core/api/routes/arrivals.ts';
import { listArrivals, retryArrival } from '../../engine/endpoints/administration.ts';
import type { Handlers } from '../http/handlers.ts';
import { keyedRequest } from '../http/idempotency.ts';

export const ARRIVAL_HANDLERS: Handlers<typeof ARRIVAL_ROUTES> = {
  'GET /api/arrivals': ({ context }, { query }) => listArrivals(context, query),
  'POST /api/arrivals/:id/retry': (call, { params }) =>
    retryArrival(call.app, params.id, keyedRequest(call)),
};
