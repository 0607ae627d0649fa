import { STEPS_PER_RECORD } from '../../core/budget.ts';
import { cancelCalls, queueCalls } from '../calls/queue.ts';
import { recordEvent } from '../change-events.ts';
import { keepDocuments } from '../documents/kept.ts';
import { trackAttachments } from '../files/attachments.ts';
import { endLinks } from '../links/end.ts';
import { followInputs, scheduleTimers } from '../timers/schedule.ts';
import { requireKeptCurrencies, sharesCurrencies } from './currencies.ts';
import { affectedBy, changedKeys, keysOfReadGrants, watchersOf } from './dependents.ts';
import { addHistory } from './history.ts';
import { followPersonChange } from './person-changes.ts';
import { requireRules } from './rules.ts';
import type { Step, WriteContext } from './write-context.ts';

/** Everything that follows from a record having been stored or deleted, short of further writes. */
export async function applyConsequences(writing: WriteContext, step: Step): Promise<void> {
  const { entity, action, before, after } = step;
  writing.budget?.add(STEPS_PER_RECORD);
  await writing.turns.giveIfDue();
  const { model } = writing.app;
  const [changed, watchers] = [changedKeys(step), watchersOf(model)];
  const isGone = action === 'delete';
  const stayEnded = before !== null && (isGone || before._stay !== after._stay);
  if (!isGone) {
    if (before && sharesCurrencies(model)) await requireKeptCurrencies(writing, step, changed);
    await requireRules(writing, step, changed);
    if (writing.app.afterStep) await writing.app.afterStep(writing, step);
  }
  await addHistory(writing, step);
  if (entity.name === 'User') await followPersonChange(writing, step);
  await trackAttachments(writing, step);
  if (isGone) await endLinks(writing, entity, after.id);
  if (stayEnded) await cancelCalls(writing, entity, after.id);
  if (entity.documents) await keepDocuments(writing, step);
  if (!isGone && model.calls.length > 0) await queueCalls(writing, step);
  const moment = before ? (isGone ? 'gone' : stayEnded ? 'newStay' : 'sameStay') : 'created';
  if (entity.lifecycle) await scheduleTimers(writing, entity, after, moment, before);
  if (watchers.timers.length > 0) await followInputs(writing, step, changed);
  const mayHide = before && (isGone || keysOfReadGrants(model).some((key) => changed.has(key)));
  writing.changeEvents.add(
    recordEvent(entity.name, after.id, mayHide ? Number(before.version) + 1 : 0),
  );
  if (!isGone && entity.lifecycle) writing.awaitingAutomatic.set(after.id, entity);
  for (const watcher of watchers.autos) {
    for (const row of await affectedBy(writing, watcher, step, changed))
      writing.awaitingAutomatic.set(row.id, watcher.entity);
  }
}
