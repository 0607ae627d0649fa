import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { JsonValue, RecordView, Reference, UnreadableView } from '../../core/api/records.ts';
import { refusal } from '../../core/errors.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { DAY } from '../../core/values/duration.ts';
import { isValues, type Value } from '../../core/values/value.ts';
import { idempotencyTable } from '../../store/tables/idempotency.ts';
import { findRecord } from '../read/get.ts';
import { Presenter, withoutUnreadable } from '../read/presenter.ts';
import type { WriteContext } from './write-context.ts';

export interface Idempotency {
  caller: string;
  key: string;
}

/** A key, with the fingerprint of the request that came under it. */
export interface KeyedRequest extends Idempotency {
  request: string;
}

type InTransaction = Pick<WriteContext, 'transaction' | 'now'>;

export type Outcome = RecordView | UnreadableView;

export const KEYS_KEPT_MS = DAY;

export function fingerprint(request: unknown): string {
  const sorted = (_: string, value: Value) =>
    isValues(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return createHash('sha256').update(JSON.stringify(request, sorted)).digest('hex');
}

/** Makes the bytes of a request's file part of its fingerprint. */
export async function withFileContent(
  keyed: KeyedRequest | undefined,
  path: string,
): Promise<KeyedRequest | undefined> {
  if (!keyed) return undefined;
  const hash = createHash('sha256').update(keyed.request);
  await pipeline(createReadStream(path), hash);
  return { ...keyed, request: hash.digest('hex') };
}

/** The stored result of the first request, without the fields that its caller can no longer read. */
async function underCurrentAccess(
  writing: WriteContext,
  entity: Entity,
  first: Outcome,
): Promise<Outcome> {
  const current = await findRecord(writing, entity, first.id);
  // What the first result showed has been erased since.
  if (current && '_erased' in first) return current;
  if (!current || !('version' in first)) return { id: first.id, _can: [] };
  const presenter = new Presenter(writing);
  const refreshed = (value: unknown, field: Field): unknown => {
    if (Array.isArray(value)) return value.map((item) => refreshed(item, field));
    if (value === null || (!field.to && !field.fields)) return value;
    return field.to
      ? presenter.reference(field.to, (value as Reference).id)
      : pick(value as RecordView, field.fields ?? []);
  };
  const pick = (holder: RecordView, fields: Field[]) => ({
    id: holder.id,
    ...Object.fromEntries(
      fields.map((field) => [field.name, refreshed(holder[field.name], field)]),
    ),
  });
  const had = entity.fields.filter((field) => Object.hasOwn(first, field.name));
  const kept = had.filter((field) => Object.hasOwn(current, field.name));
  const result = {
    ...pick(first, kept),
    _title: kept.length < had.length ? current._title : first._title,
    _can: first._can,
  } as RecordView;
  await presenter.finish();
  for (const field of kept)
    result[field.name] = withoutUnreadable(result[field.name] as JsonValue, field);
  return result;
}

/** What was kept for this key, as it was then. */
export async function earlierResult<Result>(
  writing: InTransaction,
  { caller, key }: Idempotency,
  request: string,
): Promise<Result | undefined> {
  const since = new Date(Date.parse(writing.now) - KEYS_KEPT_MS).toISOString();
  const earlier = await idempotencyTable.find(writing.transaction, caller, key, since);
  if (!earlier) return undefined;
  if (earlier.request !== request) throw refusal('KEY_REUSED', (m) => m.requests.keyReused);
  return JSON.parse(earlier.result);
}

export async function earlierOutcome(
  writing: WriteContext,
  entity: Entity,
  idempotency: Idempotency,
  request: string,
): Promise<Outcome | undefined> {
  const earlier = await earlierResult<Outcome & { _done?: string; _open?: string }>(
    writing,
    idempotency,
    request,
  );
  if (!earlier) return undefined;
  const { _done, _open, ...first } = earlier;
  return {
    ...(await underCurrentAccess(writing, entity, first)),
    ...(_done !== undefined && { _done }),
    ...(_open !== undefined && { _open }),
  };
}

export async function keepResult(
  writing: InTransaction,
  { caller, key }: Idempotency,
  request: string,
  result: object,
): Promise<void> {
  await idempotencyTable.put(writing.transaction, {
    caller,
    key,
    request,
    result: JSON.stringify(result),
    at: writing.now,
  });
}

/**
 * Does `work` unless it was done under this key before, and gives the first result either way.
 * That result is stored, so it must hold no secret and no values of a record.
 */
export async function once<Result>(
  writing: InTransaction,
  keyed: KeyedRequest | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  if (!keyed) return work();
  const earlier = await earlierResult<{ value: Result }>(writing, keyed, keyed.request);
  if (earlier) return earlier.value;
  const value = await work();
  await keepResult(writing, keyed, keyed.request, { value });
  return value;
}
