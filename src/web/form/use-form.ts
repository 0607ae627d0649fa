import { useRef, useState } from 'react';
import type { RecordView } from '../../core/api/records.ts';
import type { Fault } from '../../core/errors.ts';
import { findNamed } from '../../core/model/model.ts';
import { refreshData } from '../api/cache.ts';
import { hasCode, randomKey, recordUrl, request } from '../api/client.ts';
import type { Values } from '../api/writes.ts';
import { faultsOf } from '../messages/faults.ts';
import { useDraft } from '../ui/drafts.ts';
import { type Edits, keyedFaults, payloadOf, unparsedFaults } from './edits.ts';
import { mergeEdits } from './merge.ts';
import {
  type FormTarget,
  fetchPreview,
  hasConditions,
  NOTHING_HIDDEN,
  storedValues,
  usePreview,
} from './preview.ts';

export interface FormSetup<Result> extends FormTarget {
  /** Names the draft. */
  name: string;
  /** Sent with the edits, and not shown. */
  preset?: Edits;
  /** `record` is only a sample of many, so neither its values nor its broken rules are shown. */
  forMany?: boolean;
  /** `base` is the version of the record that the person has seen; `key` is for idempotency. */
  save: (values: Values, base: RecordView | undefined, key: string) => Promise<Result>;
  onSaved: (result: Result) => void;
}

interface Draft {
  edits: Edits;
  /** The record when typing began. Live updates must not move it, or a conflict would go unseen. */
  base?: RecordView;
  /** The same values keep their key, so sending them again after a lost answer makes one record. */
  sent?: { body: string; key: string };
}

export interface Conflict {
  before: RecordView;
  after: RecordView;
}

export type Form = ReturnType<typeof useForm>;

export function useForm<Result>(setup: FormSetup<Result>) {
  const { entity, fields, preset = {} } = setup;
  const { draft, setDraft, discard, restored } = useDraft<Draft>(setup.name);
  const [left, setLeft] = useState<ReadonlySet<string>>(new Set());
  const [refused, setRefused] = useState<Fault[]>([]);
  const [refusals, setRefusals] = useState(0);
  const [conflict, setConflict] = useState<Conflict | null>(null);
  const [saving, setSaving] = useState(false);
  const [uploads, setUploads] = useState(0);
  const underWay = useRef(false);

  const base = setup.forMany ? setup.record : (draft?.base ?? setup.record);
  const target: FormTarget = { entity, fields, transition: setup.transition, record: base };
  const stored = storedValues(target);
  const edits = { ...draft?.edits, ...preset };
  const { preview, current, failed } = usePreview(target, edits);
  // A field that does not apply to the sample of a bulk edit may well apply to the other records.
  const hidden = (hasConditions(fields) && preview?.hidden) || NOTHING_HIDDEN;

  function change(update: (edits: Edits) => Edits) {
    setRefused([]);
    setDraft((old) => ({ ...old, base: old?.base ?? base, edits: update(old?.edits ?? {}) }));
  }

  /** Nobody is told off for a field they have not reached, or are still typing in. */
  function isDue(fault: Fault): boolean {
    if (refusals > 0) return true;
    if (fault.field && left.has(fault.field)) return true;
    const isRule = fault.authored && !['REQUIRED', 'WRONG_TYPE'].includes(fault.code);
    return Boolean(isRule && (draft || setup.transition));
  }

  const mistyped = unparsedFaults(fields, edits).filter(({ field }) => !hidden.has(field ?? ''));
  const previewed = ((!failed && preview?.faults) || []).filter(
    (fault) =>
      (!setup.forMany || fields.some(({ name }) => name === fault.field)) &&
      // An answer to earlier typing may call a field empty that no longer is.
      (current || fault.code !== 'REQUIRED' || refusals > 0) &&
      !mistyped.some(({ field }) => field === fault.field),
  );
  const faults = refused.length > 0 ? refused : [...mistyped, ...previewed].filter(isDue);

  function refuse(reasons: Fault[]) {
    setRefused(reasons);
    setRefusals((count) => count + 1);
  }

  async function rebase(before: RecordView) {
    const after = await request<RecordView>('GET', recordUrl(entity.name, before.id));
    setConflict({ before, after });
    const lists = stored ? fields : [];
    setDraft((old) => ({ base: after, edits: mergeEdits(lists, old?.edits ?? {}, before, after) }));
    refreshData();
    refuse([]);
  }

  function keyFor(values: Values): string {
    const body = JSON.stringify(values);
    const sent = draft?.sent?.body === body ? draft.sent : { body, key: randomKey() };
    if (!base) setDraft((old) => ({ edits: {}, ...old, sent }));
    return sent.key;
  }

  async function attempt() {
    const absent = hasConditions(fields) ? (await fetchPreview(target, edits)).hidden : hidden;
    const unreadable = unparsedFaults(fields, edits).filter(
      ({ field }) => !absent.has(field ?? ''),
    );
    if (unreadable.length > 0) return refuse([]);
    if (setup.forMany) {
      const { faults: all } = await fetchPreview(target, edits);
      const missing = all.filter(
        ({ code, field }) => code === 'REQUIRED' && findNamed(fields, field ?? ''),
      );
      if (missing.length > 0) return refuse(missing);
    }
    const values = payloadOf(fields, edits, absent, stored);
    try {
      const result = await setup.save(values, base, keyFor(values));
      discard();
      setup.onSaved(result);
    } catch (error) {
      if (!base || !hasCode(error, 'STALE')) throw error;
      await rebase(base);
    }
  }

  async function submit() {
    if (underWay.current || uploads > 0) return;
    underWay.current = true;
    setSaving(true);
    setConflict(null);
    await attempt().catch((error: unknown) => refuse(keyedFaults(faultsOf(error), edits, stored)));
    underWay.current = false;
    setSaving(false);
  }

  return {
    target,
    edits,
    preset,
    preview,
    /** The server could not be asked about what is typed now, so computed values are unknown. */
    previewFailed: failed,
    faults,
    /** Counts refused saves, so that each one can move the focus to its cause. */
    refusals,
    conflict,
    restored,
    busy: saving || uploads > 0,
    submit,
    discard,
    valueFor(name: string): unknown {
      if (Object.hasOwn(edits, name)) return edits[name];
      if (setup.forMany && !setup.transition) return null;
      return preview?.values.has(name) ? preview.values.get(name) : stored?.[name];
    },
    payload: () => payloadOf(fields, edits, hidden, stored),
    set: (name: string, value: unknown) => change((old) => ({ ...old, [name]: value })),
    change,
    leave: (path: string) => setLeft((old) => (old.has(path) ? old : new Set([...old, path]))),
    onUploading: (step: number) => setUploads((count) => count + step),
  };
}
