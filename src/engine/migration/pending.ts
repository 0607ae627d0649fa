import type { Entity } from '../../core/model/entity.ts';
import type { Transition } from '../../core/model/lifecycle.ts';
import { findNamed } from '../../core/model/model.ts';
import { own, type Row } from '../../core/values/value.ts';
import { insertRow, type Parameter, updateRow } from '../../store/database.ts';
import type { KeptEntity } from '../../store/migration/match.ts';
import { tallyOf } from '../../store/migration/tally.ts';
import { allRows } from '../../store/rows.ts';
import { timersOf } from '../../store/schema/layout.ts';
import { table } from '../../store/schema/names.ts';
import { and } from '../../store/sql/logic.ts';
import { dueTime, isTimed } from '../timers/due.ts';
import { scheduleTimers, type TimerRow } from '../timers/schedule.ts';
import type { Writing } from '../write/writing.ts';
import { counted, holders, type Plan, verb } from './plan.ts';
import { tallyWhere } from './tally-where.ts';

// What is yet to happen: timers and queued calls.

const TIMERS = 'nf_timers WHERE entity = $1 AND transition = $2';

const listed = (names: string[]) => names.map((name) => `'${name}'`).join(', ');

async function cancelLeftOver({ transaction }: Writing, plan: Plan, match: KeptEntity) {
  const { from, to: entity } = match;
  for (const name of Object.keys(from.timers)) {
    const transition = findNamed(entity.lifecycle?.transitions ?? [], name);
    const states = listed(transition?.from ?? []);
    const kinds = [transition?.auto && "'auto'", transition && isTimed(transition) && "'timer'"];
    const isWanted = kinds.some(Boolean)
      ? `kind IN (${kinds.filter(Boolean)}) AND EXISTS (SELECT 1 FROM ${table(entity.name)} _held WHERE _held.id = nf_timers.record AND _held.state IN (${states}))`
      : 'FALSE';
    const [leftOver, key] = [`${TIMERS} AND NOT (${isWanted})`, [entity.name, name]];
    const due = await tallyOf(transaction, `${leftOver} AND due_at IS NOT NULL`, 'record', key);
    await transaction.run(`DELETE FROM ${leftOver}`, key);
    const message = `${counted(due.count, 'pending timer')} ${verb(due, 'is', 'are')} cancelled.`;
    if (due.count > 0) plan.add('notice', key, message, due);
  }
}

/** A migration is no write, so an automatic transition that it makes available has to wait for one. */
async function planAutomatic(writing: Writing, plan: Plan, { from, to: entity }: KeptEntity) {
  const timers = timersOf(writing.app.model, entity);
  for (const { name, auto, when, from: states } of entity.lifecycle?.transitions ?? []) {
    if (!auto || own(from.timers, name) === own(timers, name)) continue;
    const ready = await tallyWhere(writing, entity, (holds, row) =>
      and(`${row}.state IN (${listed(states)})`, holds(when)),
    );
    const message = `Its condition already holds for ${holders(entity, ready)}; it fires with the next write to each.`;
    if (ready.count > 0) plan.add('notice', [entity.name, name], message, ready);
  }
}

/** `at` fires once for each value, but a past one that only the migration moved is not a new one. */
async function keepFired(writing: Writing, row: Row, timed: Transition[]): Promise<void> {
  const { transaction, now } = writing;
  const byValue = timed.filter(({ at, every }) => at && !every);
  if (byValue.length === 0) return;
  const spent =
    "SELECT * FROM nf_timers WHERE record = $1 AND scheduled_at IS NULL AND fired <> '[]'";
  for (const timer of await transaction.rows<TimerRow>(spent, [row.id])) {
    const transition = findNamed(byValue, timer.transition);
    const fired: string[] = JSON.parse(timer.fired);
    const due = transition && (await dueTime(writing, transition, row, fired));
    if (due && due <= now)
      await updateRow(transaction, 'nf_timers', timer.id, {
        fired: JSON.stringify([...fired, due]),
      });
  }
}

async function reschedule(writing: Writing, entity: Entity, timed: Transition[]): Promise<void> {
  const { transaction, app } = writing;
  // Scheduling forgets refused automatic transitions, as a write goes on to try them again.
  const refusals = "FROM nf_timers WHERE entity = $1 AND kind = 'auto'";
  const refused = await transaction.rows<Record<string, Parameter>>(`SELECT * ${refusals}`, [
    entity.name,
  ]);
  await transaction.run(`DELETE ${refusals}`, [entity.name]);
  for await (const row of allRows(transaction, app.model, entity)) {
    if (!timed.some((transition) => transition.from.includes(row.state as string))) continue;
    await keepFired(writing, row, timed);
    await scheduleTimers(writing, entity, row, 'sameStay');
  }
  for (const row of refused) await insertRow(transaction, 'nf_timers', row);
}

/** What has fired stays fired. With `isRevised`, values that timers read may have changed. */
export async function migrateTimers(
  writing: Writing,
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
    tallyOf(transaction, `${TIMERS} AND scheduled_at <= $3`, 'record', [entity.name, name, until]);
  const overdueBefore = new Map<string, number>();
  for (const { name } of timed) overdueBefore.set(name, (await pending(name, now)).count);
  await reschedule(writing, entity, timed);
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
export async function planCalls({ transaction, app }: Writing, plan: Plan): Promise<void> {
  const groups = await transaction.cells(
    `SELECT call, entity, event, count(*), count(stay) FROM nf_outbox
     WHERE status = 'pending' AND kind IN ('http', 'code') GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`,
  );
  for (const [call, entity, event, count, handled] of groups) {
    const trigger = findNamed(app.model.calls, String(call))?.triggers.find(
      (candidate) => candidate.entity === entity && candidate.event === event,
    );
    const tally = { count: Number(count), records: [] };
    const queued = `${counted(tally.count, 'pending delivery', 'pending deliveries')} for ${entity}.${event}`;
    const [path, sent] = [[String(call)], `${queued} will be sent as queued`];
    if (!trigger) {
      const replies = handled ? ' Replies are kept as unapplied.' : '';
      plan.add('notice', path, `The call is no longer made, but ${sent}.${replies}`, tally);
    } else if ((trigger.success || trigger.failure) && handled !== count) {
      plan.add('notice', path, `${sent}. Those from before it had a handler run none.`, tally);
    } else plan.add('safe', path, `${sent}.`, tally);
  }
}
