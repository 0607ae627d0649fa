import { memoize } from '../../core/memo.ts';
import { readsEditableConstant } from '../../core/model/editable-constants.ts';
import type { Entity } from '../../core/model/entity.ts';
import { startsFrom, type Transition } from '../../core/model/lifecycle.ts';
import type { Row } from '../../core/values/value.ts';
import { type TimerRow, timersTable } from '../../store/tables/timers.ts';
import { recordEvent, WORK_EVENT } from '../change-events.ts';
import { affectedBy, watchersOf } from '../write/dependents.ts';
import type { Step, WriteContext } from '../write/write-context.ts';
import { dueTime, isTimed } from './due.ts';

export function newTimer(
  entity: Entity,
  record: string,
  { name }: Transition,
  kind: TimerRow['kind'],
) {
  const unscheduled = {
    scheduled_at: null,
    due_at: null,
    reason: null,
    depth: 0,
    fired: '[]',
    attempts: 0,
  };
  return {
    id: `${record}.${name}.${kind}`,
    entity: entity.name,
    record,
    transition: name,
    kind,
    ...unscheduled,
  };
}

/**
 * An edited constant moves no timer that is set. So where its time reads one, a timer is worked out
 * anew only if the write itself would move it.
 */
async function staysAsSet(
  writing: WriteContext,
  transition: Transition,
  timer: TimerRow,
  [before, after]: [Row, Row],
): Promise<boolean> {
  const time = transition.at ?? transition.after;
  const awaitsNextSlot = transition.every && timer.scheduled_at === null;
  if (!time || awaitsNextSlot || !readsEditableConstant(writing.app.model, time.root)) return false;
  const [from, to] = [
    await dueTime(writing, transition, before, []),
    await dueTime(writing, transition, after, []),
  ];
  return from === to;
}

const selfFiringOf = memoize(
  ({ lifecycle }: Entity) => lifecycle?.transitions.filter((it) => it.auto || isTimed(it)) ?? [],
);

/**
 * Brings a record's timers in line with it. A refused one is tried again at once, as things have
 * changed. `before` is the record before a write to it.
 */
export async function scheduleTimers(
  writing: WriteContext,
  entity: Entity,
  row: Row,
  moment: 'created' | 'adopted' | 'sameStay' | 'newStay' | 'gone',
  before?: Row | null,
): Promise<void> {
  const { transaction } = writing;
  const transitions = selfFiringOf(entity);
  if (transitions.length === 0) return;
  if (moment === 'gone') return void (await timersTable.removeRecord(transaction, row.id));
  const once = onceTimersOf(entity);
  // On PostgreSQL, even looking for rows that are not there conflicts with other records' new timers.
  const hadNone = before && !transitions.some((it) => startsFrom(it, before.state));
  if (moment === 'newStay' && !hadNone) await timersTable.endStay(transaction, row.id, once);
  const mayHaveRows = moment === 'sameStay' || (moment === 'newStay' && once.length > 0);
  const existing = mayHaveRows ? await timersTable.ofRecord(transaction, row.id) : [];
  for (const { id, kind } of existing)
    if (kind === 'auto') await timersTable.remove(transaction, id);
  for (const transition of transitions.filter(
    (candidate) => isTimed(candidate) && startsFrom(candidate, row.state),
  )) {
    const fresh = newTimer(entity, row.id, transition, 'timer');
    const timer = existing.find(({ id }) => id === fresh.id);
    let due = await dueTime(writing, transition, row, JSON.parse(timer?.fired ?? '[]'));
    const isSet = moment === 'sameStay' && timer && before;
    if (isSet && (await staysAsSet(writing, transition, timer, [before, row])))
      due = timer.scheduled_at;
    if (due === (timer?.scheduled_at ?? null) && !timer?.reason) continue;
    if (moment === 'adopted' && due !== null && due <= writing.now) {
      // What was due before the record came here counts as fired.
      fresh.fired = JSON.stringify([transition.every ? writing.now : due]);
      due = await dueTime(writing, transition, row, JSON.parse(fresh.fired));
    }
    const depth = due !== null && due <= writing.now ? writing.timerDepth : 0;
    const schedule = { scheduled_at: due, due_at: due, attempts: 0, reason: null, depth };
    if (timer) await timersTable.update(transaction, timer.id, schedule);
    else await timersTable.insert(transaction, { ...fresh, ...schedule });
    if (due !== null && due <= writing.now) writing.changeEvents.add(WORK_EVENT);
  }
}

/** Moves the timers of other records that are worked out from what `step` changed. */
export async function followInputs(
  writing: WriteContext,
  step: Step,
  changed: Set<string>,
): Promise<void> {
  for (const watcher of watchersOf(writing.app.model).timers) {
    for (const row of await affectedBy(writing, watcher, step, changed)) {
      await scheduleTimers(writing, watcher.entity, row, 'sameStay');
    }
  }
}

export async function noteRefusedAuto(
  writing: WriteContext,
  entity: Entity,
  id: string,
  transition: Transition,
  reason: string,
): Promise<void> {
  const timer = { ...newTimer(entity, id, transition, 'auto'), reason };
  await timersTable.remove(writing.transaction, timer.id);
  await timersTable.insert(writing.transaction, timer);
  writing.heldUp.set(id, entity);
  writing.changeEvents.add(recordEvent(entity.name, id));
}

/** The names of the timers that fire once for a record, however many stays it has. */
export const onceTimersOf = memoize(
  ({ lifecycle }: Entity) =>
    lifecycle?.transitions.filter(({ once }) => once).map(({ name }) => name) ?? [],
);
