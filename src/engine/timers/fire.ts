import { Refusal, refusal } from '../../core/errors.ts';
import { startsFrom } from '../../core/model/lifecycle.ts';
import { findNamed } from '../../core/model/model.ts';
import { timersTable } from '../../store/tables/timers.ts';
import type { App } from '../context.ts';
import { messagesOf } from '../context.ts';
import { runAutomaticTransitions } from '../write/automatic.ts';
import { isAvailable, transitionStep } from '../write/steps.ts';
import { inWrite } from '../write/write.ts';
import {
  currentRow,
  DEEPEST_WRITE,
  reasonOf,
  tryInSavepoint,
  type WriteContext,
} from '../write/write-context.ts';
import { isTimed } from './due.ts';

const FIRST_RETRY_MS = 15_000;
const LONGEST_RETRY_MS = 3_600_000;
const BATCH = 50;

/** Reading the row and firing are one serializable transaction, so a timer fires once, whoever tries. */
async function fire(outer: WriteContext, id: string): Promise<void> {
  const { transaction, now, app } = outer;
  const timer = await timersTable.ifDue(transaction, id, now);
  if (!timer) return;
  const writing: WriteContext = { ...outer, audience: 'visitor', timerDepth: timer.depth + 1 };
  const entity = findNamed(app.model.entities, timer.entity);
  const transition = findNamed(entity?.lifecycle?.transitions ?? [], timer.transition);
  const row = entity && (await currentRow(writing, entity, timer.record));
  const isLeftOver =
    !row ||
    !transition ||
    !startsFrom(transition, row.state) ||
    (timer.kind === 'timer' && !isTimed(transition));
  if (isLeftOver || !entity || !transition) return void (await timersTable.remove(transaction, id));
  const refused = await tryInSavepoint(writing, async () => {
    if (timer.kind === 'auto') {
      await timersTable.remove(transaction, id);
      writing.awaitingAutomatic.set(row.id, entity);
      return runAutomaticTransitions(writing);
    }
    if (timer.depth >= DEEPEST_WRITE) throw refusal('LOOP', (m) => m.deliveries.timerLoop);
    if (!(await isAvailable(writing, row, transition)))
      throw refusal('WRONG_STATE', (m) => m.deliveries.timerCondition);
    const fired = JSON.stringify(
      transition.every ? [now] : [...JSON.parse(timer.fired), timer.scheduled_at],
    );
    await timersTable.update(transaction, id, {
      fired,
      scheduled_at: null,
      due_at: null,
      attempts: 0,
      reason: null,
    });
    await transitionStep(writing, entity, row, transition, { values: {}, source: 'derived' });
    await runAutomaticTransitions(writing);
  });
  if (!refused) return;
  const retryAt = new Date(
    Date.parse(now) + Math.min(FIRST_RETRY_MS * 2 ** timer.attempts, LONGEST_RETRY_MS),
  ).toISOString();
  const retry = { due_at: timer.kind === 'timer' ? retryAt : null, attempts: timer.attempts + 1 };
  await timersTable.update(transaction, id, { ...retry, reason: reasonOf(writing, refused) });
}

/** When the next timer is due, in milliseconds. */
export async function nextTimerAt(app: App): Promise<number | undefined> {
  const [next] = await timersTable.dueBy(app.database, '~', 1);
  return next && Date.parse(next.due_at);
}

/**
 * Fires some of the timers that are due, in due order, and says whether there were any.
 * One that fails for a reason that is no refusal is put off, so that it cannot block the others.
 */
export async function fireDueTimers(
  app: App,
  onFailure?: (error: unknown) => void,
): Promise<boolean> {
  const now = new Date(app.clock()).toISOString();
  const due = await timersTable.dueBy(app.database, now, BATCH);
  for (const { id } of due) {
    try {
      await inWrite(app, 'system', (writing) => fire(writing, id));
    } catch (error) {
      if (!onFailure || error instanceof Refusal) throw error;
      onFailure(error);
      const postponed = {
        due_at: new Date(app.clock() + LONGEST_RETRY_MS).toISOString(),
        reason: `INTERNAL: ${messagesOf(app).deliveries.seeLog}`,
      };
      await app.database.transaction((transaction) =>
        timersTable.update(transaction, id, postponed),
      );
    }
  }
  return due.length > 0;
}
