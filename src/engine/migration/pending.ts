import type { Entity } from '../../core/model/entity.ts';
import { startsFrom, type Transition } from '../../core/model/lifecycle.ts';
import { findNamed } from '../../core/model/model.ts';
import { own, type Row } from '../../core/values/value.ts';
import type { KeptEntity } from '../../store/migration/match.ts';
import { allRows } from '../../store/rows.ts';
import { timersOf } from '../../store/schema/layout.ts';
import { and, TRUE } from '../../store/sql/logic.ts';
import { historyTable } from '../../store/tables/history.ts';
import { outboxTable } from '../../store/tables/outbox.ts';
import { type TimerRow, timersTable } from '../../store/tables/timers.ts';
import { dueTime, isTimed } from '../timers/due.ts';
import { newTimer, scheduleTimers } from '../timers/schedule.ts';
import type { WriteContext } from '../write/write-context.ts';
import { counted, holders, type Plan, verb } from './plan.ts';
import { tallyWhere } from './tally-where.ts';

// What is yet to happen: timers and queued calls.

const listed = (names: string[]) => names.map((name) => `'${name}'`).join(', ');

async function cancelLeftOver({ transaction }: WriteContext, plan: Plan, match: KeptEntity) {
  const { from, to: entity } = match;
  for (const name of Object.keys(from.timers)) {
    const transition = findNamed(entity.lifecycle?.transitions ?? [], name);
    const kinds: TimerRow['kind'][] = [];
    if (transition?.auto) kinds.push('auto');
    if (transition && isTimed(transition)) kinds.push('timer');
    const key: [string, string] = [entity.name, name];
    const due = await timersTable.keepOnly(transaction, key, {
      kinds,
      states: transition?.from ?? [],
      once: transition?.once,
    });
    const message = `${counted(due.count, 'pending timer')} ${verb(due, 'is', 'are')} cancelled.`;
    if (due.count > 0) plan.add('notice', key, message, due);
  }
}

/** A migration is no write, so an automatic transition that it makes available has to wait for one. */
async function planAutomatic(writing: WriteContext, plan: Plan, { from, to: entity }: KeptEntity) {
  const timers = timersOf(writing.app.model, entity);
  for (const { name, auto, when, from: states } of entity.lifecycle?.transitions ?? []) {
    if (!auto || own(from.timers, name) === own(timers, name)) continue;
    const ready = await tallyWhere(writing, entity, (holds, row) =>
      and(states.length > 0 ? `${row}.state IN (${listed(states)})` : TRUE, holds(when)),
    );
    const message = `Its condition already holds for ${holders(entity, ready)}; it fires with the next write to each.`;
    if (ready.count > 0) plan.add('notice', [entity.name, name], message, ready);
  }
}

/** `at` fires once for each value, but a past one that only the migration moved is not a new one. */
async function keepFired(writing: WriteContext, row: Row, timed: Transition[]): Promise<void> {
  const { transaction, now } = writing;
  const byValue = timed.filter(({ at, every }) => at && !every);
  if (byValue.length === 0) return;
  for (const timer of await timersTable.ofRecord(transaction, row.id)) {
    if (timer.scheduled_at !== null || timer.fired === '[]') continue;
    const transition = findNamed(byValue, timer.transition);
    const fired: string[] = JSON.parse(timer.fired);
    const due = transition && (await dueTime(writing, transition, row, fired));
    if (due && due <= now)
      await timersTable.update(transaction, timer.id, {
        fired: JSON.stringify([...fired, due]),
      });
  }
}

/** A timer that has just become `once` learns from history whether it fired in an earlier stay. */
async function recallFired(
  writing: WriteContext,
  entity: Entity,
  row: Row,
  transition: Transition,
): Promise<void> {
  const { transaction } = writing;
  const last = await historyTable.lastBySystem(transaction, row.id, transition.name);
  if (!last) return;
  const fresh = newTimer(entity, row.id, transition, 'timer');
  const timer = (await timersTable.ofRecord(transaction, row.id)).find(({ id }) => id === fresh.id);
  const known: string[] = JSON.parse(timer?.fired ?? '[]');
  const due = await dueTime(writing, transition, row, known);
  // A value of `at` that lies after the last firing is a new one.
  if (!due || (transition.at && due > last)) return;
  const fired = JSON.stringify([...known, due]);
  if (timer) await timersTable.update(transaction, timer.id, { fired });
  else await timersTable.insert(transaction, { ...fresh, fired });
}

async function reschedule(
  writing: WriteContext,
  entity: Entity,
  timed: Transition[],
  changedOnce: Transition[],
): Promise<void> {
  const { transaction, app } = writing;
  // Scheduling forgets refused automatic transitions, as a write goes on to try them again.
  const refused = await timersTable.takeRefusedAutomatic(transaction, entity.name);
  for await (const row of allRows(transaction, app.model, entity)) {
    if (!timed.some((it) => it.once || startsFrom(it, row.state))) continue;
    for (const transition of changedOnce) await recallFired(writing, entity, row, transition);
    await keepFired(writing, row, timed);
    await scheduleTimers(writing, entity, row, 'sameStay');
  }
  for (const row of refused) await timersTable.insert(transaction, row);
}

/** What has fired stays fired. With `isRevised`, values that timers read may have changed. */
export async function migrateTimers(
  writing: WriteContext,
  plan: Plan,
  match: KeptEntity,
  isRevised: boolean,
): Promise<void> {
  const { transaction, app, now } = writing;
  const { from, to: entity } = match;
  const timers = timersOf(app.model, entity);
  if (!isRevised && JSON.stringify(from.timers) === JSON.stringify(timers)) return;
  await cancelLeftOver(writing, plan, match);
  await planAutomatic(writing, plan, match);
  const timed = entity.lifecycle?.transitions.filter(isTimed) ?? [];
  if (timed.length === 0) return;
  const pending = (name: string, until: string) =>
    timersTable.scheduledBy(transaction, entity.name, name, until);
  const overdueBefore = new Map<string, number>();
  for (const { name } of timed) overdueBefore.set(name, (await pending(name, now)).count);
  const changedOnce = timed.filter(
    ({ once, name }) => once && own(from.timers, name) !== own(timers, name),
  );
  await reschedule(writing, entity, timed, changedOnce);
  for (const { name } of timed) {
    const [all, overdue] = [await pending(name, '~'), await pending(name, now)];
    const path = [entity.name, name];
    if (all.count > 0 && own(from.timers, name) !== own(timers, name))
      plan.add('safe', path, `The timer is set for ${holders(entity, all)}.`, all);
    const message = `The timer is overdue for ${holders(entity, overdue)}, and fires at once.`;
    if (overdue.count > (overdueBefore.get(name) ?? 0)) plan.add('notice', path, message, overdue);
  }
}

/** A queued call was promised, and is sent as it was queued, whatever the specification says now. */
export async function planCalls({ transaction, app }: WriteContext, plan: Plan): Promise<void> {
  for (const { call, entity, event, count, handled } of await outboxTable.pendingByEvent(
    transaction,
  )) {
    const declared = findNamed(app.model.calls, call);
    const trigger = declared?.triggers.find((it) => it.entity === entity && it.event === event);
    const tally = { count: Number(count), records: [] };
    const queued = `${counted(tally.count, 'pending delivery', 'pending deliveries')} for ${entity ? `${entity}.${event}` : 'its schedule'}`;
    const [path, sent] = [[call], `${queued} will be sent as queued`];
    if (entity ? !trigger : !declared?.schedule) {
      const replies = handled ? ' Replies are kept as unapplied.' : '';
      plan.add('notice', path, `The call is no longer made, but ${sent}.${replies}`, tally);
    } else if ((trigger?.success || trigger?.failure) && handled !== count) {
      plan.add('notice', path, `${sent}. Those from before it had a handler run none.`, tally);
    } else plan.add('safe', path, `${sent}.`, tally);
  }
}
