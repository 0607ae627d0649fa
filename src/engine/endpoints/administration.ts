import type { Arrival, ArrivalOutcome } from '../../core/api/arrivals.ts';
import type { Paged } from '../../core/api/records.ts';
import { refusal } from '../../core/errors.ts';
import { effectsEndpointAt } from '../../core/model/endpoint.ts';
import { type ArrivalRow, arrivalsTable } from '../../store/tables/arrivals.ts';
import type { App, Context } from '../context.ts';
import { type PageRequest, pageOf, pageSize } from '../read/paging.ts';
import { type KeyedRequest, once } from '../write/idempotency.ts';
import { inWrite } from '../write/write.ts';
import { runEndpoint } from './receive.ts';

function describe(app: App, row: ArrivalRow): Arrival {
  const { id, route, at, once: key, outcome, reason, body } = row;
  return {
    id,
    route,
    at,
    key,
    outcome,
    reason,
    retryable: body !== null && effectsEndpointAt(app.model, row.route) !== undefined,
  };
}

export async function listArrivals(
  context: Context,
  request: PageRequest & { outcome?: ArrivalOutcome },
): Promise<Paged<Arrival>> {
  const size = pageSize(context, request);
  const rows = await arrivalsTable.page(
    context.reader,
    request.outcome,
    request.after || '~',
    size + 1,
  );
  return pageOf(
    rows.map((row) => describe(context.app, row)),
    size,
    (last) => last.id,
  );
}

export function retryArrival(app: App, id: string, keyed?: KeyedRequest): Promise<Arrival> {
  return inWrite(app, 'system', async (writing) => {
    const { transaction } = writing;
    const row = await arrivalsTable.byId(transaction, id);
    if (!row) throw refusal('NOT_FOUND', (m) => m.deliveries.noSuchArrival);
    await once(writing, keyed, async () => {
      const endpoint = effectsEndpointAt(app.model, row.route);
      if (!endpoint || row.body === null)
        throw refusal('WRONG_STATE', (m) => m.deliveries.arrivalSettled);
      const { refused: _, ...result } = await runEndpoint(writing, endpoint, row.body);
      await arrivalsTable.update(transaction, id, result);
    });
    return describe(app, (await arrivalsTable.byId(transaction, id)) ?? row);
  });
}
