import type { Actor } from '../../core/access/actor.ts';
import type { HoldUp } from '../../core/api/records.ts';
import { messageOf, type Refusal } from '../../core/errors.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Transition } from '../../core/model/lifecycle.ts';
import { findNamed } from '../../core/model/model.ts';
import type { Row } from '../../core/values/value.ts';
import { withSavepoint } from '../../store/database.ts';
import { timersTable } from '../../store/tables/timers.ts';
import { grantsOn } from '../access/row-access.ts';
import { messagesOf } from '../context.ts';
import { isAvailable, transitionStep } from './steps.ts';
import { currentRow, tryInSavepoint, type WriteContext } from './write-context.ts';

// A refused automatic transition leaves its write standing, and the record is then held up. The
// stored reason is worded for administrators and quotes no data. To word it for one reader, the
// transition is tried again with that reader as the audience, and undone.

async function refusalFor(
  writing: WriteContext,
  audience: Actor,
  entity: Entity,
  row: Row,
  transition: Transition,
): Promise<Refusal | undefined> {
  const trial: WriteContext = {
    ...writing,
    actor: 'system',
    audience,
    rows: new Map(),
    awaitingAutomatic: new Map(),
    changeEvents: new Set(),
  };
  const attempt = () =>
    transitionStep(trial, entity, row, transition, { values: {}, source: 'derived' });
  return tryInSavepoint(trial, () => withSavepoint(trial.transaction, attempt, false));
}

/** The record's refused automatic transitions that are still due. */
async function refusedOn(writing: WriteContext, entity: Entity, row: Row): Promise<Transition[]> {
  const refused: Transition[] = [];
  for (const timer of await timersTable.ofRecord(writing.transaction, row.id)) {
    const transition = findNamed(entity.lifecycle?.transitions ?? [], timer.transition);
    if (timer.kind !== 'auto' || !transition) continue;
    if (await isAvailable({ ...writing, actor: 'system' }, row, transition))
      refused.push(transition);
  }
  return refused;
}

/**
 * What holds these records up, as the actor may know it. Of a record that they cannot read they
 * learn nothing, unless it is the one that they wrote (`own`): then they learn only that it is held up.
 */
export async function holdUpsOf(
  writing: WriteContext,
  records: Iterable<[id: string, entity: Entity]>,
  own?: string,
): Promise<HoldUp[]> {
  const messages = messagesOf(writing.app);
  const holdUps: HoldUp[] = [];
  for (const [id, entity] of records) {
    const row = await currentRow(writing, entity, id);
    if (!row) continue;
    const isReadable = (await grantsOn(writing, entity, row, 'read')).length > 0;
    if (!isReadable && id !== own) continue;
    for (const transition of await refusedOn(writing, entity, row)) {
      const refused = isReadable
        ? await refusalFor(writing, writing.actor, entity, row, transition)
        : undefined;
      const { heldUpUnseen, noLongerRefused } = messages.records;
      const plainly = isReadable ? noLongerRefused : heldUpUnseen;
      holdUps.push({
        entity: entity.name,
        id,
        transition: transition.name,
        code: refused?.code ?? null,
        message: refused ? messageOf(refused)(messages) : plainly,
      });
    }
  }
  return holdUps;
}
