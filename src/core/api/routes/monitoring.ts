import type { RouteTable } from '../route.ts';
import { object, oneOf, TEXT } from '../schema.ts';

const OK = object({ status: oneOf(['ok']) });

/** These know no caller and no rate limit, so that they answer when nothing else can. */
export const MONITORING_ROUTES = {
  'GET /api/alive': { id: 'getAlive', summary: 'Whether the process answers', result: OK },
  'GET /healthz': { id: 'getHealth', summary: 'Whether it can serve requests', result: OK },
  'GET /api/metrics': {
    id: 'getMetrics',
    summary: 'Metrics for Prometheus',
    description: 'Exists where METRICS_TOKEN is set, and takes that as its bearer token.',
    result: TEXT,
    resultType: 'text/plain',
  },
} satisfies RouteTable;
