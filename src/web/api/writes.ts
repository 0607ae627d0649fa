import type { RecordView, UnreadableView } from '../../core/api/records.ts';
import { t } from '../messages/catalogue.ts';
import { ApiError, recordUrl, withQuery } from './client.ts';
import { type Stored, useWrite, type WriteRequest } from './idempotency.ts';

export type WriteResult = (RecordView | UnreadableView) & { _done?: string };
export type Values = Record<string, unknown>;

export function isReadable(written: WriteResult): written is RecordView {
  return 'version' in written;
}

export function createRequest(entity: string, body: Values, form?: string): WriteRequest {
  return { method: 'POST', path: withQuery(recordUrl(entity), { form }), body };
}

export type RecordChange =
  | { action: 'update'; values: Values }
  | { action: 'transition'; name: string; values: Values }
  | { action: 'delete' };

export function changeRequest(
  entity: string,
  { id, version }: RecordView,
  change: RecordChange,
): WriteRequest {
  const path = recordUrl(entity, id);
  switch (change.action) {
    case 'update':
      return { method: 'PATCH', path, body: change.values, version };
    case 'transition':
      return {
        method: 'POST',
        path: `${path}/actions/${change.name}`,
        body: change.values,
        version,
      };
    case 'delete':
      return { method: 'DELETE', path, version };
  }
}

/** For a write that cannot be amended, when an earlier attempt with other values was stored. */
export function savedEarlier(): ApiError {
  const code = 'KEY_REUSED';
  const message = t.writes.savedEarlier;
  return new ApiError(422, code, [{ code, field: null, message, authored: true }]);
}

/** Whether these fields have been changed since a write, so that asking again means it anew. */
export function isUndone(names: string[], result: WriteResult, seen: RecordView): boolean {
  if (!isReadable(result) || seen.version <= result.version) return false;
  return names.some((name) => JSON.stringify(result[name]) !== JSON.stringify(seen[name]));
}

/** Changes records without a form. It is safe to repeat a change whose answer was lost. */
export function useChangeRecord(entity: string) {
  const write = useWrite();

  return (record: RecordView, change: RecordChange) => {
    const next = changeRequest(entity, record, change);

    // A delete gives no result.
    async function followUp({ result, earlier }: Stored<WriteResult | null>) {
      const saved = result && isReadable(result) ? result : undefined;
      const written = change.action === 'update' ? Object.keys(change.values) : ['state'];
      if (!earlier && !(saved && isUndone(written, saved, record))) return undefined;
      if (change.action === 'transition' && earlier?.path === next.path) throw savedEarlier();
      return { ...next, version: Math.max(record.version, saved?.version ?? 0) };
    }

    return write(next, { scope: record.id, followUp });
  };
}

export type ChangeRecord = ReturnType<typeof useChangeRecord>;
