import { writeJson } from '../../core/values/json.ts';
import { timeAt } from '../../core/values/time.ts';
import { deliveriesOf } from '../../engine/calls/administration.ts';
import { attemptFor } from '../../engine/calls/delivery.ts';
import { report } from '../../engine/calls/outbox.ts';
import { entityNamed } from '../../engine/context.ts';
import { type Breach, breachesIn } from '../promises.ts';
import type { Move } from '../scenario.ts';
import { findUnnamed } from './lists.ts';
import type { Mismatch } from './mismatch.ts';
import { playRequest } from './requests.ts';
import type { Stage } from './stage.ts';

/** A refused timer is retried every hour, so this allows for a few years of that. */
const MOST_STOPS = 50_000;

/** Takes one step, then lets `pause` milliseconds pass and fires whatever timers are due. */
export async function playStep(stage: Stage, step: Move, pause: number): Promise<Mismatch[]> {
  const mismatches = await act(stage, step);
  if (mismatches.length > 0) return mismatches;
  return pass(stage, pause + (step.kind === 'wait' ? step.milliseconds : 0));
}

export async function act(stage: Stage, step: Move): Promise<Mismatch[]> {
  if (step.kind === 'wait') return [];
  if (step.kind === 'find') return findUnnamed(stage, step);
  if (step.kind === 'broken') {
    const isIt = ({ promise, id }: Breach) =>
      promise.name === step.promise && id === stage.idOf(step.record);
    if ((await breachesIn(stage.app, entityNamed(stage.app, step.entity))).some(isIt)) return [];
    const subject = `The promise \`${step.promise}\``;
    return [{ code: 'promise-kept', subject, expected: 'broken', actual: 'kept' }];
  }
  if (step.kind !== 'called' && step.kind !== 'reply') return playRequest(stage, step);
  const deliveries = await deliveriesOf(stage.app, step.call);
  if (step.kind === 'called') {
    const { length } = deliveries;
    if (step.times === undefined ? length > 0 : length === step.times) return [];
    const subject = `The number of \`${step.call}\` calls`;
    const expected = `${step.times ?? 'at least 1'}`;
    return [{ code: 'wrong-times', subject, expected, actual: `${length}` }];
  }
  const oldest = deliveries.find(({ status }) => status === 'pending');
  if (oldest) {
    const body = step.body && writeJson(stage.value(step.body));
    await report(stage.app, oldest.id, null, attemptFor(step.status, body));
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

async function pass(stage: Stage, milliseconds: number): Promise<Mismatch[]> {
  const tooLong = (subject: string, expected: string, actual: string) => [
    { code: 'wait-too-long', subject, expected, actual, help: 'Wait for a shorter time.' },
  ];
  if (timeAt(stage.app.clock() + milliseconds) === null) {
    return tooLong('The clock', 'the year 9999 at the latest', 'a later one');
  }
  if (await stage.advance(milliseconds, MOST_STOPS)) return [];
  return tooLong('The number of due times in one step', `at most ${MOST_STOPS}`, 'more');
}
