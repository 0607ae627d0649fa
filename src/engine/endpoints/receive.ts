import { hash } from 'node:crypto';
import type { ArrivalOutcome } from '../../core/api/arrivals.ts';
import { type Refusal, refusal } from '../../core/errors.ts';
import type { EffectsEndpoint } from '../../core/model/endpoint.ts';
import { isStorable } from '../../core/values/text.ts';
import { type ArrivalRow, arrivalsTable, seenTable } from '../../store/tables/arrivals.ts';
import { parsedBody } from '../calls/delivery.ts';
import type { App } from '../context.ts';
import { holds, resolve } from '../resolve.ts';
import { runAutomaticTransitions } from '../write/automatic.ts';
import { runEffect } from '../write/effects.ts';
import { STEPS } from '../write/steps.ts';
import { inWrite } from '../write/write.ts';
import { reasonOf, tryInSavepoint, type WriteContext } from '../write/write-context.ts';

const LONGEST_KEY = 255;

/** What came of a request, as its row keeps it. */
export type Result = Pick<ArrivalRow, 'once' | 'outcome' | 'reason' | 'body'> & {
  refused?: Refusal;
};

/** Runs an endpoint's effects as the system. Its key is stored with them, or not at all. */
export async function runEndpoint(
  outer: WriteContext,
  endpoint: EffectsEndpoint,
  body: string,
): Promise<Result> {
  const writing: WriteContext = { ...outer, audience: 'visitor' };
  const { route, when, once: keyOf, effects } = endpoint;
  const variables = { request: { body: parsedBody(body) } };
  let once: string | null = null;
  let outcome: ArrivalOutcome = 'ignored';
  const refused = await tryInSavepoint(writing, async () => {
    const key = keyOf && (await resolve(writing, keyOf, variables));
    if (typeof key === 'string' && isStorable(key)) once = key.slice(0, LONGEST_KEY).toWellFormed();
    if (!(await holds(writing, when, variables))) return;
    if (keyOf && !once) throw refusal('BAD_REQUEST', (m) => m.deliveries.noKey(keyOf.source));
    outcome = 'repeated';
    if (
      once &&
      !(await seenTable.add(writing.transaction, route, hash('sha256', String(key)), writing.now))
    )
      return;
    // A notice may come before its record exists. It must not use up its key then.
    for (const effect of effects)
      await runEffect(writing, STEPS, effect, variables, { mustFind: true });
    await runAutomaticTransitions(writing);
    if (once) await arrivalsTable.settle(writing.transaction, route, once);
    outcome = 'done';
  });
  if (!refused) return { once, outcome, reason: null, body: null };
  return {
    once,
    outcome: 'refused',
    reason: reasonOf(writing, refused),
    body: body.replaceAll('\0', ''),
    refused,
  };
}

/** Takes a request whose sender has been verified. A refusal is thrown once the arrival is stored. */
export async function receive(
  app: App,
  endpoint: EffectsEndpoint,
  body: string,
): Promise<ArrivalOutcome> {
  const { refused, outcome } = await inWrite(app, 'system', async (writing) => {
    const { refused, ...result } = await runEndpoint(writing, endpoint, body);
    await arrivalsTable.insert(writing.transaction, {
      id: app.newId(),
      route: endpoint.route,
      at: writing.now,
      ...result,
    });
    return { refused, outcome: result.outcome };
  });
  if (refused) throw refused;
  return outcome;
}

export async function noteUnverified(app: App, route: string, refused: Refusal): Promise<void> {
  await inWrite(app, 'system', (writing) =>
    arrivalsTable.insert(writing.transaction, {
      ...{ id: app.newId(), route, at: writing.now },
      outcome: 'unverified',
      reason: reasonOf(writing, refused),
    }),
  );
}
