import { useRef, useState } from 'react';
import type * as Declared from '../../core/api/react.ts';
import { refreshData } from '../api/cache.ts';
import { ApiError } from '../api/client.ts';
import { useWrite } from '../api/idempotency.ts';
import { goAway } from '../api/link.ts';
import { listRequest, recordRequest, usePages, useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { createRequest, useChangeRecord, type WriteResult } from '../api/writes.ts';
import { errorText, faultsOf } from '../messages/faults.ts';
import { useApplication } from '../model/application.ts';
import { forgetFailure, toastFailure } from '../ui/toasts.tsx';

// The hooks and functions of `ninefold/react`. Each is described beside its type, in `core/api/react.ts`.

export { navigate } from 'wouter/use-browser-location';
export { pictureAddress as fileUrl } from '../fields/file-link.tsx';
export { formatTime } from '../format/dates.ts';
export { useQueryString as useSearchParams } from '../navigation/paths.ts';

function failureOf(error: unknown): Declared.Failure | undefined {
  if (!error) return undefined;
  const code = error instanceof ApiError ? error.code : 'INTERNAL';
  return Object.assign(new Error(errorText(error)), { code, errors: faultsOf(error) });
}

/** What was read stays while the server is out of reach, but not once it is refused. */
const isRefusal = (error: unknown) =>
  error instanceof ApiError && [401, 403, 404].includes(error.status);

const reading = (query: { isLoading: boolean; error: unknown }) => ({
  loading: query.isLoading,
  error: failureOf(query.error),
});

export const useList: typeof Declared.useList = (entity, query = {}) => {
  const { pages, items, first } = usePages(listRequest(entity, query ?? {}), {
    enabled: query !== null,
  });
  return {
    ...reading(pages),
    items: isRefusal(pages.error) ? [] : items,
    count: first?.count,
    hasMore: pages.hasNextPage,
    more: () => void pages.fetchNextPage(),
  };
};

export const useRecord: typeof Declared.useRecord = (entity, id) => {
  const query = useRead(recordRequest(entity, id ?? ''), { enabled: Boolean(id) });
  return { ...reading(query), record: isRefusal(query.error) ? undefined : query.data };
};

export const useTotals: typeof Declared.useTotals = (entity, query = {}) => {
  const totals = useRead(request('GET /api/totals/:entity', { entity, query }));
  return { ...reading(totals), groups: (!isRefusal(totals.error) && totals.data?.groups) || [] };
};

type Send = () => Promise<WriteResult | null>;

export const useWrites: typeof Declared.useWrites = (entity, { quiet = false } = {}) => {
  const [write, change] = [useWrite(), useChangeRecord(entity)];
  const [underWay, setUnderWay] = useState(0);
  const [error, setError] = useState<Declared.Failure>();
  const latest = useRef<Promise<unknown>>(Promise.resolve());

  async function run(send: Send): Promise<WriteResult | null | undefined> {
    setUnderWay((count) => count + 1);
    setError(undefined);
    forgetFailure();
    // One at a time, since a write that is still under way would be taken for an attempt at the next.
    const sending = latest.current.then(send);
    latest.current = sending.catch(() => undefined);
    const result = await sending.catch((refused: unknown) => {
      setError(failureOf(refused));
      if (!quiet) toastFailure(refused);
      return undefined;
    });
    if (result?._open) goAway(result._open);
    void refreshData().then(() => setUnderWay((count) => count - 1));
    return result;
  }

  const written = async (send: Send) => (await run(send)) ?? undefined;
  return {
    // Two different records are two writes, even while the first has no answer.
    create: (values) =>
      written(() => write(createRequest(entity, values), { scope: JSON.stringify(values) })),
    update: (record, values) => written(() => change(record, { action: 'update', values })),
    do: (record, name, values) =>
      written(() => change(record, { action: 'transition', name, values: values ?? {} })),
    delete: async (record) =>
      (await run(() => change(record, { action: 'delete' }))) === undefined ? undefined : true,
    busy: underWay > 0,
    error,
  };
};

export const usePerson: typeof Declared.usePerson = () => useApplication().me;
