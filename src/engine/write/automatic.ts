import type { Entity } from '../../core/model/entity.ts';
import { noteRefusedAuto } from '../timers/schedule.ts';
import { isAvailable, transitionStep } from './steps.ts';
import { currentRow, deeper, reasonOf, separately, type Writing } from './writing.ts';

/** Fires the first automatic transition that is available and not refused. */
async function settleOne(writing: Writing, entity: Entity, id: string): Promise<void> {
  for (const transition of entity.lifecycle?.transitions.filter(({ auto }) => auto) ?? []) {
    const row = await currentRow(writing, entity, id);
    if (!row || !(await isAvailable({ ...writing, actor: 'system' }, row, transition))) continue;
    const system: Writing = {
      ...deeper(writing, 'system'),
      audience: 'visitor',
      unsettled: new Map(),
    };
    const refused = await separately(system, () =>
      transitionStep(system, entity, row, transition, { values: {}, source: 'derived' }),
    );
    if (!refused) return settle(system);
    if (refused.code === 'LOOP') throw refused;
    await noteRefusedAuto(writing, entity, id, transition, reasonOf(writing, refused));
  }
}

/** Runs the automatic transitions of every record that the write has touched, once its effects are done. */
export async function settle(writing: Writing): Promise<void> {
  const touched = [...writing.unsettled];
  writing.unsettled.clear();
  for (const [id, entity] of touched) await settleOne(writing, entity, id);
}
