import { idempotencyTable } from '../../store/tables/idempotency.ts';
import type { WriteContext } from '../write/write-context.ts';
import type { Erasure } from './erasure.ts';
import { reachOfViews } from './reach.ts';

/** These hold nobody's words, though an erased number may be a part of them. */
const KEPT_MEMBERS = ['id', 'at', 'person'];

/** The results that are kept for repeated requests. Their keys stay, so no repeat writes twice. */
export async function forgetKeptResults(writing: WriteContext, erasure: Erasure): Promise<void> {
  const { transaction, app } = writing;
  if (erasure.isAccount) await idempotencyTable.removeCaller(transaction, erasure.id);
  const records = new Set([erasure.id]);
  for (const entity of app.model.entities)
    for (const id of (await reachOfViews(writing, erasure, entity)).records) records.add(id);
  await idempotencyTable.rewriteResults(transaction, (result) => {
    const [id, json] = [String(result.id), JSON.stringify(result)];
    if (erasure.comments.has(id)) return { ...result, text: '' };
    const isQuoted = erasure.isQuotedIn(json);
    if (Object.hasOwn(result, '_can'))
      return records.has(id) || json.includes(erasure.id) || isQuoted
        ? { id, _erased: true }
        : result;
    if (!isQuoted) return result;
    // A comment on another record, an upload, or the report of an import.
    return JSON.parse(json, (key, value) =>
      typeof value === 'string' && !KEPT_MEMBERS.includes(key) && erasure.isQuotedIn(value)
        ? ''
        : value,
    );
  });
}
