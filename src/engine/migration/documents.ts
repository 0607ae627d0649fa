import { findDocument } from '../../core/model/document.ts';
import { documentsTable } from '../../store/tables/documents.ts';
import type { WriteContext } from '../write/write-context.ts';
import { counted, type Plan, verb } from './plan.ts';

/** Kept documents go with their definition. Entities must have their new names by now. */
export async function planDocuments({ transaction, app }: WriteContext, plan: Plan): Promise<void> {
  for (const { entity, name, count } of await documentsTable.counts(transaction)) {
    if (findDocument(app.model, entity, name)) continue;
    const tally = { count: Number(count), records: [] };
    const message = `${counted(tally.count, 'kept document')} ${verb(tally, 'is', 'are')} deleted.`;
    plan.add('loss', [entity, name], message, tally, 'To rename a document, change its `label`.');
    await documentsTable.removeNamed(transaction, entity, name);
  }
}
