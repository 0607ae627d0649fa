import type { RecordView, UnreadableView } from '../../core/api/records.ts';
import { recordUrl, request, withQuery } from './client.ts';

export type WriteResult = (RecordView | UnreadableView) & { _done?: string };
export type Values = Record<string, unknown>;

export function isReadable(written: WriteResult): written is RecordView {
  return 'version' in written;
}

export function createRecord(entity: string, body: Values, idempotencyKey: string, form?: string) {
  return request<WriteResult>('POST', withQuery(recordUrl(entity), { form }), {
    body,
    idempotencyKey,
  });
}

export function updateRecord(entity: string, { id, version }: RecordView, body: Values) {
  return request<WriteResult>('PATCH', recordUrl(entity, id), { body, version });
}

export function deleteRecord(entity: string, { id, version }: RecordView) {
  return request<null>('DELETE', recordUrl(entity, id), { version });
}

export function runTransition(entity: string, record: RecordView, name: string, body: Values) {
  const url = `${recordUrl(entity, record.id)}/actions/${name}`;
  return request<WriteResult>('POST', url, { body, version: record.version });
}
