import { documentsTable } from '../../store/tables/documents.ts';
import { WORK_EVENT } from '../change-events.ts';
import { inScope } from '../context.ts';
import type { Step, WriteContext } from '../write/write-context.ts';
import { fixLive } from './live.ts';
import { usesOf } from './uses.ts';

/** Fixes the documents that a step's transition keeps. They are rendered after the commit. */
export async function keepDocuments(writing: WriteContext, step: Step): Promise<void> {
  const { transaction } = writing;
  const { entity, action, after } = step;
  if (action === 'delete') return documentsTable.removeOfRecord(transaction, after.id);
  for (const document of entity.documents ?? []) {
    const key = { record: after.id, name: document.name };
    if (!document.keptOn?.includes(action) || (await documentsTable.fixed(transaction, key)))
      continue;
    await documentsTable.insert(transaction, {
      ...key,
      entity: entity.name,
      fixed: JSON.stringify(await fixLive(writing, 'system', entity, after, document)),
      due_at: writing.now,
      attempts: 0,
    });
    for (const use of await usesOf(writing, document, inScope(writing, entity, after)))
      await documentsTable.insertUse(transaction, { ...key, ...use });
    writing.changeEvents.add(WORK_EVENT);
  }
}
