import type { RecordView } from '../../core/api/records.ts';
import type { ResultOf } from '../../core/api/routes.ts';
import { t } from '../messages/catalogue.ts';
import { ApiError } from './client.ts';
import { type Stored, useWrite } from './idempotency.ts';
import { type RouteRequest, request } from './request.ts';

export type WriteResult = ResultOf<'POST /api/records/:entity'>;
export type Values = Record<string, unknown>;

export function isReadable(written: WriteResult): written is RecordView {
  return 'version' in written;
}

export function createRequest(entity: string, body: Values, form?: string) {
  return request('POST /api/records/:entity', { entity, query: { form }, body });
}

/** Without a version, a write does not mind what has changed since the record was read. */
type Changed = RecordView | { id: string; version?: number };

/** A change that leaves a record to answer with. */
export type RecordEdit =
  { action: 'update'; values: Values } | { action: 'transition'; name: string; values: Values };

export type RecordChange = RecordEdit | { action: 'delete' };

export function editRequest(entity: string, { id, version }: Changed, edit: RecordEdit) {
  const parts = { entity, id, version, body: edit.values };
  return edit.action === 'update'
    ? request('PATCH /api/records/:entity/:id', parts)
    : request('POST /api/records/:entity/:id/actions/:transition', {
        ...parts,
        transition: edit.name,
      });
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

  return (record: Changed, change: RecordChange) => {
    const { id, version } = record;
    const next: RouteRequest<WriteResult | null> =
      change.action === 'delete'
        ? request('DELETE /api/records/:entity/:id', { entity, id, version })
        : editRequest(entity, record, change);

    // A delete gives no result.
    async function followUp({ result, earlier }: Stored<WriteResult | null>) {
      const saved = result && isReadable(result) ? result : undefined;
      const written = change.action === 'update' ? Object.keys(change.values) : ['state'];
      if (!earlier && !(saved && '_can' in record && isUndone(written, saved, record)))
        return undefined;
      if (change.action === 'transition' && earlier?.path === next.path) throw savedEarlier();
      return { ...next, version: version && Math.max(version, saved?.version ?? 0) };
    }

    return write(next, { scope: record.id, followUp });
  };
}

export type ChangeRecord = ReturnType<typeof useChangeRecord>;
