import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { EntityView, FieldView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { send } from '../api/client.ts';
import { request } from '../api/request.ts';
import { useDebounced } from '../ui/hooks.ts';
import { type Edits, type FormPreview, payloadOf, toFormPreview } from './edits.ts';

export interface FormTarget {
  entity: EntityView;
  /** Those that may be written, and any that are only shown. */
  fields: FieldView[];
  /** Absent when creating. */
  record?: RecordView;
  /** Makes `fields` this transition's input. */
  transition?: string;
  /** The address of the form screen, if it is one. */
  screen?: string;
}

export const NOTHING_HIDDEN: ReadonlySet<string> = new Set();

export function hasConditions(fields: FieldView[]): boolean {
  return fields.some((field) => field.conditional || hasConditions(field.fields ?? []));
}

/** The stored values behind the fields; a transition's input has none. */
export function storedValues({ record, transition }: FormTarget): RecordView | undefined {
  return transition ? undefined : record;
}

/**
 * A field whose `when` is false is refused, and only the server knows which those are. So if the
 * first answer hides something that was typed, it is asked again without that.
 */
export async function fetchPreview(target: FormTarget, edits: Edits, signal?: AbortSignal) {
  const { entity, fields, record, transition, screen } = target;
  const valuesWithout = (hidden: ReadonlySet<string>) =>
    payloadOf(fields, edits, hidden, storedValues(target));
  async function ask(hidden: ReadonlySet<string>): Promise<FormPreview> {
    const body = { id: record?.id, transition, form: screen, values: valuesWithout(hidden) };
    const preview = await send(
      request('POST /api/preview/:entity', { entity: entity.name, body }),
      { signal, everywhere: record !== undefined },
    );
    return toFormPreview(preview, fields, edits);
  }

  const first = await ask(NOTHING_HIDDEN);
  const same =
    JSON.stringify(valuesWithout(first.hidden)) === JSON.stringify(valuesWithout(NOTHING_HIDDEN));
  if (same) return first;
  const second = await ask(first.hidden);
  return { ...second, hidden: new Set([...first.hidden, ...second.hidden]) };
}

export function usePreview(target: FormTarget, edits: Edits) {
  const { entity, record, transition, screen } = target;
  const typed = JSON.stringify(edits);
  const debounced = useDebounced(typed, 250);
  const query = useQuery({
    queryKey: ['preview', entity.name, record?.id, record?.version, transition, screen, debounced],
    queryFn: ({ signal }) => fetchPreview(target, JSON.parse(debounced) as Edits, signal),
    gcTime: 0,
    staleTime: 0,
  });
  // The last answer stays, also when the next one fails, or conditional fields would vanish.
  const [last, setLast] = useState(query.data);
  if (query.data && query.data !== last) setLast(query.data);
  const [failed, setFailed] = useState(false);
  if (!query.isPending && query.isError !== failed) setFailed(query.isError);
  return {
    preview: last,
    failed,
    /** Whether the preview answers what is typed now. */
    current: debounced === typed && query.isSuccess,
  };
}
