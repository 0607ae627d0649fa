import type { RecordView } from '../../core/api/records.ts';
import type { Entity } from '../../core/model/entity.ts';
import { type Context, notFound } from '../context.ts';
import { findRecord } from '../read/get.ts';
import { holdUpsOf } from '../write/held-up.ts';
import { inWrite } from '../write/write.ts';

/** One record as a caller asks for it: with `_heldUp`, if an automatic transition was refused. */
export async function showRecord(
  context: Context,
  entity: Entity,
  id: string,
): Promise<RecordView> {
  const view = await findRecord(context, entity, id, async (heldUp) => {
    const { app, actor } = context;
    const holdUps = await inWrite(
      app,
      actor,
      (writing) => holdUpsOf(writing, [[id, entity]]),
      false,
    );
    if (holdUps.length > 0) heldUp._heldUp = holdUps;
  });
  if (!view) throw notFound(entity);
  return view;
}
