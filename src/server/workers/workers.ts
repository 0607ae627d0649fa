import { runSchedules, scheduledCalls } from '../../engine/calls/schedules.ts';
import { WORK_EVENT } from '../../engine/change-events.ts';
import { tidy } from '../../engine/housekeeping.ts';
import { fireDueTimers, nextTimerAt } from '../../engine/timers/fire.ts';
import { logError } from '../log.ts';
import type { Site } from '../site.ts';
import { startRendering } from './documents.ts';
import { Loop } from './loop.ts';
import { Sender } from './sender.ts';

const TIDY_EVERY_MS = 3_600_000;

/** Starts timers, schedules, deliveries, rendering and housekeeping for the site's present application. Gives the way to stop them. */
export function startWorkers(site: Site): () => Promise<void> {
  const { app } = site;
  const timers = new Loop('Firing timers', async () => {
    const pause = ((await nextTimerAt(app)) ?? Infinity) - app.clock();
    if (pause <= 0) await fireDueTimers(app, (error) => logError('A timer failed', error));
    return pause;
  });
  const schedules =
    scheduledCalls(app.model).length > 0
      ? new Loop('Running schedules', async () => (await runSchedules(app)) - app.clock())
      : undefined;
  const sender = new Sender(site);
  const rendering = startRendering(site);
  const housekeeping = new Loop(
    'Housekeeping',
    () => tidy(app).then(() => Infinity),
    TIDY_EVERY_MS,
  );
  const unsubscribe = app.database.subscribe((message) => {
    if (message !== WORK_EVENT) return;
    timers.wake();
    sender.wake();
    rendering?.wake();
  });
  return async () => {
    unsubscribe();
    await Promise.all([
      timers.stop(),
      schedules?.stop(),
      sender.stop(),
      housekeeping.stop(),
      rendering?.stop(),
    ]);
  };
}
