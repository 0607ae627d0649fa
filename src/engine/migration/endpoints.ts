import { effectsEndpoints } from '../../core/model/endpoint.ts';
import { seenTable } from '../../store/tables/arrivals.ts';
import type { WriteContext } from '../write/write-context.ts';
import { counted, type Plan } from './plan.ts';

/** Keys belong to their route, and are kept in case it comes back. */
export async function planEndpoints({ app, transaction }: WriteContext, plan: Plan): Promise<void> {
  const endpoints = effectsEndpoints(app.model);
  const seen = await seenTable.routes(transaction);
  const hasFreshRoute = endpoints.some(
    ({ route, once }) => once && !seen.some((it) => it.route === route),
  );
  for (const { route, count } of hasFreshRoute ? seen : []) {
    if (endpoints.some((it) => it.route === route)) continue;
    const tally = { count: Number(count), records: [] };
    const message = `No endpoint has this route any more. Under another route, its ${counted(tally.count, '`once` key')} would count as new.`;
    plan.add('notice', [route], message, tally);
  }
}
