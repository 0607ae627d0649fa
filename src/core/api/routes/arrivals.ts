import { ARRIVAL_OUTCOMES, type Arrival } from '../arrivals.ts';
import type { RouteTable } from '../route.ts';
import { component, FLAG, object, oneOf, optional, TEXT, TEXT_OR_NULL } from '../schema.ts';
import { PAGING, paged } from './shapes.ts';

const ARRIVAL = component<Arrival>('_Arrival', {
  id: TEXT,
  route: TEXT,
  at: TEXT,
  key: TEXT_OR_NULL,
  outcome: oneOf(ARRIVAL_OUTCOMES),
  reason: TEXT_OR_NULL,
  retryable: FLAG,
});

export const ARRIVAL_ROUTES = {
  'GET /api/arrivals': {
    id: 'getArrivals',
    summary: 'The requests to endpoints, newest first',
    access: 'administrator',
    query: object({ outcome: optional(oneOf(ARRIVAL_OUTCOMES), 'Any by default'), ...PAGING }),
    result: object(paged(ARRIVAL)),
  },
  'POST /api/arrivals/:id/retry': {
    id: 'retryArrival',
    summary: 'Run the effects of a refused request again',
    access: 'administrator',
    headers: ['Idempotency-Key'],
    result: ARRIVAL,
  },
} satisfies RouteTable;
