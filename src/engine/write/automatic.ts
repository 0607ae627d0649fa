import type { Entity } from '../../core/model/entity.ts';
import { automaticOf, startsFrom } from '../../core/model/lifecycle.ts';
import { noteRefusedAuto } from '../timers/schedule.ts';
import { isAvailable, transitionStep } from './steps.ts';
import {
  currentRow,
  deeper,
  reasonOf,
  tryInSavepoint,
  type WriteContext,
} from './write-context.ts';

/** Fires the first automatic transition that is available and not refused. */
async function runFirstAutomatic(writing: WriteContext, entity: Entity, id: string): Promise<void> {
  for (const transition of automaticOf(entity)) {
    const row = await currentRow(writing, entity, id);
    if (!row || !startsFrom(transition, row.state)) continue;
    if (!(await isAvailable({ ...writing, actor: 'system' }, row, transition))) continue;
    const system: WriteContext = {
      ...deeper(writing, 'system'),
      audience: 'visitor',
      awaitingAutomatic: new Map(),
    };
    const refused = await tryInSavepoint(system, () =>
      transitionStep(system, entity, row, transition, { values: {}, source: 'derived' }),
    );
    if (!refused) return runAutomaticTransitions(system);
    if (refused.code === 'LOOP') throw refused;
    await noteRefusedAuto(writing, entity, id, transition, reasonOf(writing, refused));
  }
}

/** Runs the automatic transitions of every record that the write has touched, once its effects are done. */
export async function runAutomaticTransitions(writing: WriteContext): Promise<void> {
  const touched = [...writing.awaitingAutomatic];
  writing.awaitingAutomatic.clear();
  for (const [id, entity] of touched) {
    if (automaticOf(entity).length === 0) continue;
    await writing.turns.giveIfDue();
    await runFirstAutomatic(writing, entity, id);
  }
}
