import { timeAt } from '../../core/values/time.ts';
import { deliveriesOf } from '../../engine/calls/administration.ts';
import { attemptFor } from '../../engine/calls/delivery.ts';
import { report } from '../../engine/calls/outbox.ts';
import { entityNamed } from '../../engine/context.ts';
import { type Breach, breachesIn } from '../promises.ts';
import type { Move } from '../scenario.ts';
import { checkCall } from './calls.ts';
import { findUnnamed } from './lists.ts';
import type { Mismatch } from './mismatch.ts';
import { playRequest } from './requests.ts';
import type { Simulation } from './simulation.ts';

/** A refused timer is retried every hour, so this allows for a few years of that. */
const MOST_STOPS = 50_000;

/** Takes one step, then lets `pause` milliseconds pass and fires whatever timers are due. */
export async function playStep(
  simulation: Simulation,
  step: Move,
  pause: number,
): Promise<Mismatch[]> {
  const mismatches = await act(simulation, step);
  if (mismatches.length > 0) return mismatches;
  return pass(simulation, pause + (step.kind === 'wait' ? step.milliseconds : 0));
}

export async function act(simulation: Simulation, step: Move): Promise<Mismatch[]> {
  if (step.kind === 'wait') return [];
  if (step.kind === 'find') return findUnnamed(simulation, step);
  if (step.kind === 'broken') {
    const isIt = ({ promise, id }: Breach) =>
      promise.name === step.promise && id === simulation.idOf(step.record);
    if ((await breachesIn(simulation.app, entityNamed(simulation.app, step.entity))).some(isIt))
      return [];
    const subject = `The promise \`${step.promise}\``;
    return [{ code: 'promise-kept', subject, expected: 'broken', actual: 'kept' }];
  }
  if (step.kind === 'called') return checkCall(simulation, step);
  if (step.kind !== 'reply') return playRequest(simulation, step);
  const deliveries = await deliveriesOf(simulation.app, step.call);
  const oldest = deliveries.find(({ status }) => status === 'pending');
  if (oldest) {
    await report(
      simulation.app,
      oldest.id,
      null,
      attemptFor(step.status, simulation.json(step.body)),
    );
    return [];
  }
  const last = deliveries.at(-1);
  return [
    {
      code: 'no-pending-call',
      subject: `The call \`${step.call}\``,
      expected: 'pending',
      actual: last?.status ?? 'never queued',
      help: last?.reason ?? undefined,
    },
  ];
}

async function pass(simulation: Simulation, milliseconds: number): Promise<Mismatch[]> {
  const tooLong = (subject: string, expected: string, actual: string) => [
    { code: 'wait-too-long', subject, expected, actual, help: 'Wait for a shorter time.' },
  ];
  if (timeAt(simulation.app.clock() + milliseconds) === null) {
    return tooLong('The clock', 'the year 9999 at the latest', 'a later one');
  }
  if (await simulation.advance(milliseconds, MOST_STOPS)) return [];
  return tooLong('The number of due times in one step', `at most ${MOST_STOPS}`, 'more');
}
