import { readsOf } from '../../core/expression/reads.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Transition } from '../../core/model/lifecycle.ts';
import { timersTable } from '../../store/tables/timers.ts';
import { dueTime } from '../timers/due.ts';
import { currentRow, type WriteContext } from '../write/write-context.ts';
import type { Erasure } from './erasure.ts';
import { reachOf } from './reach.ts';

/** A timer remembers the times for which it has fired. Only the one that `at` still gives is kept. */
async function forgetFirings(writing: WriteContext, entity: Entity, timed: Transition, id: string) {
  const { transaction } = writing;
  const row = await currentRow(writing, entity, id);
  const present = row && (await dueTime(writing, timed, row, []));
  for (const timer of await timersTable.ofRecord(transaction, id)) {
    if (timer.transition !== timed.name || (timed.every && present)) continue;
    const fired = (JSON.parse(timer.fired) as string[]).filter((time) => time === present);
    await timersTable.update(transaction, timer.id, { fired: JSON.stringify(fired) });
  }
}

export async function forgetTimers(writing: WriteContext, erasure: Erasure): Promise<void> {
  const { transaction, app } = writing;
  // The message of a refusal may quote the record, so only its code is kept.
  for (const { id, reason } of await timersTable.ofRecord(transaction, erasure.id))
    if (reason) await timersTable.update(transaction, id, { reason: reason.split(':', 1)[0] });
  for (const entity of app.model.entities) {
    for (const timed of entity.lifecycle?.transitions ?? []) {
      if (!timed.at) continue;
      const { records } = await reachOf(writing, erasure, readsOf([timed.at], app.model.entities));
      for (const id of records) await forgetFirings(writing, entity, timed, id);
    }
  }
}
