import { useRef, useState } from 'react';
import type { RecordView } from '../../core/api/records.ts';
import type { Fault } from '../../core/errors.ts';
import { findNamed } from '../../core/model/model.ts';
import { refreshData } from '../api/cache.ts';
import { hasCode, plainError, send } from '../api/client.ts';
import { sendOnce, type Unanswered } from '../api/idempotency.ts';
import { recordRequest } from '../api/queries.ts';
import type { RouteRequest } from '../api/request.ts';
import {
  createRequest,
  editRequest,
  isReadable,
  isUndone,
  type RecordEdit,
  savedEarlier,
  type Values,
  type WriteResult,
} from '../api/writes.ts';
import { faultsOf } from '../messages/faults.ts';
import { useDraft } from '../ui/drafts.ts';
import { changesAsText, changesOf } from './changes.ts';
import { type Edits, fieldOf, keyedFaults, payloadOf, unparsedFaults } from './edits.ts';
import { editsSince, mergeEdits } from './merge.ts';
import {
  type FormTarget,
  fetchPreview,
  hasConditions,
  NOTHING_HIDDEN,
  storedValues,
  usePreview,
} from './preview.ts';

export type FormSetup = FormTarget & {
  /** Names the draft. */
  name: string;
  /** Sent with the edits, and not shown. */
  preset?: Edits;
  /** What shown fields hold until the person changes them. */
  prefill?: Edits;
} & (
    | { onSaved: (result: WriteResult) => void; forMany?: undefined }
    /** Takes the values to write to many records. `record` is then only a sample of them. */
    | { forMany: (values: Values) => void }
  );

/** A request to save, with the edits that it held. */
type SaveRequest = RouteRequest<WriteResult> & { edits: Edits };

interface Draft {
  edits: Edits;
  /** The record when typing began. Live updates must not move it, or a conflict would go unseen. */
  base?: RecordView;
  unanswered?: Unanswered<SaveRequest>;
  /** Whether `base` is the result of an unanswered save, and `edits` are what was typed after it. */
  partlySaved?: boolean;
}

export interface Conflict {
  before: RecordView;
  after: RecordView;
}

export type Form = ReturnType<typeof useForm>;

export function useForm(setup: FormSetup) {
  const { entity, fields, transition, screen, preset = {} } = setup;
  const changesIn = ({ edits, base }: Draft) =>
    changesOf(fields, edits, transition || setup.forMany ? undefined : base);
  const { draft, setDraft, discard, restored } = useDraft<Draft>(setup.name, (typed) =>
    changesAsText(changesIn(typed)),
  );
  const [left, setLeft] = useState<ReadonlySet<string>>(new Set());
  const [refused, setRefused] = useState<Fault[]>([]);
  const [refusals, setRefusals] = useState(0);
  const [stops, setStops] = useState(0);
  const [conflict, setConflict] = useState<Conflict | null>(null);
  const [saving, setSaving] = useState(false);
  const [uploads, setUploads] = useState(0);
  const underWay = useRef(false);

  const base = setup.forMany ? setup.record : (draft?.base ?? setup.record);
  const target: FormTarget = { entity, fields, transition, screen, record: base };
  const stored = storedValues(target);
  const edits = draft?.partlySaved ? draft.edits : { ...setup.prefill, ...draft?.edits, ...preset };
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
    return Boolean(isRule && (draft || transition));
  }

  const mistyped = unparsedFaults(fields, edits).filter(({ field }) => !hidden.has(field ?? ''));
  // After an unanswered save, the preview may object to what that very save has stored.
  const previewed = ((!failed && !draft?.unanswered && preview?.faults) || []).filter(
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
    const after = await send(recordRequest(entity.name, before.id));
    setConflict({ before, after });
    const lists = transition ? [] : fields;
    setDraft((old) => ({ base: after, edits: mergeEdits(lists, old?.edits ?? {}, before, after) }));
    refreshData();
    refuse([]);
  }

  function requestFor({ base, edits }: Draft, absent: ReadonlySet<string>): SaveRequest {
    const values = payloadOf(fields, edits, absent, transition ? undefined : base);
    const sent = Object.fromEntries(Object.entries(edits).filter(([name]) => name in values));
    if (!base) return { ...createRequest(entity.name, values, screen), edits: sent };
    const change: RecordEdit = transition
      ? { action: 'transition', name: transition, values }
      : { action: 'update', values };
    return { ...editRequest(entity.name, base, change), edits: sent };
  }

  /** Gives nothing if the save was refused. */
  async function save(typed: Draft, absent: ReadonlySet<string>): Promise<WriteResult | undefined> {
    const remember = (unanswered: Draft['unanswered']) =>
      setDraft((old) => {
        const next = { edits: {}, base: typed.base, ...old, unanswered };
        return unanswered || Object.keys(next.edits).length > 0 ? next : null;
      });
    try {
      const { result, earlier } = await sendOnce<WriteResult, SaveRequest>(
        requestFor(typed, absent),
        typed.unanswered,
        remember,
      );
      if (transition && setup.record && isUndone(['state'], result, setup.record)) {
        // The answer is about an old attempt, from before the record came back to this state.
        throw plainError(412, 'STALE');
      }
      if (!earlier) return result;
      refreshData();
      if (transition || !isReadable(result) || !result._can.includes('update')) {
        remember(undefined);
        throw savedEarlier();
      }
      const later = editsSince(fields, typed.edits, earlier.edits, result);
      const rest = { base: result, edits: later, partlySaved: true };
      setDraft(rest);
      return await save(rest, await absentFields({ ...target, record: result }, later));
    } catch (error) {
      if (typed.base && hasCode(error, 'STALE')) await rebase(typed.base);
      else refuse(keyedFaults(faultsOf(error), typed.edits, transition ? undefined : typed.base));
      return undefined;
    }
  }

  /** The fields whose `when` is false for these edits. */
  async function absentFields(on: FormTarget, typed: Edits): Promise<ReadonlySet<string>> {
    if (!hasConditions(fields)) return NOTHING_HIDDEN;
    return fetchPreview(on, typed).then(
      (answer) => answer.hidden,
      // An unanswered save may have put the record out of reach, and must still be asked about.
      (error: unknown) => (draft?.unanswered ? hidden : Promise.reject(error)),
    );
  }

  async function attempt() {
    const absent = await absentFields(target, edits);
    if (unparsedFaults(fields, edits).some(({ field }) => !absent.has(field ?? '')))
      return refuse([]);
    if (setup.forMany) {
      const { faults: all } = await fetchPreview(target, edits);
      const missing = all.filter(
        ({ code, field }) => code === 'REQUIRED' && findNamed(fields, field ?? ''),
      );
      if (missing.length > 0) return refuse(missing);
      discard();
      return setup.forMany(payloadOf(fields, edits, absent, stored));
    }
    const result = await save({ base, edits, unanswered: draft?.unanswered }, absent);
    if (!result) return;
    discard();
    setup.onSaved(result);
  }

  /** Whether the fields of one step are in order. If they are not, their faults are shown. */
  async function check(names: string[]): Promise<boolean> {
    if (underWay.current || uploads > 0) return false;
    underWay.current = true;
    const found = await fetchPreview(target, edits).then(({ faults, hidden }) => {
      const unparsed = unparsedFaults(fields, edits).filter(
        ({ field }) => !hidden.has(field ?? ''),
      );
      const others = faults.filter((fault) => !unparsed.some(({ field }) => field === fault.field));
      return [...unparsed, ...others].filter((fault) => names.includes(fieldOf(fault)));
    }, faultsOf);
    underWay.current = false;
    setRefused(found);
    setLeft((old) => new Set([...old, ...found.flatMap(({ field }) => field ?? [])]));
    if (found.length > 0) setStops((count) => count + 1);
    return found.length === 0;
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
    /** Whether `faults` answer an attempt to go on, and not only the typing. */
    isRefused: refused.length > 0,
    /** Counts refused saves and steps, so that each one can move the focus to its cause. */
    refusals: refusals + stops,
    check,
    conflict,
    changes: draft ? changesIn(draft) : [],
    /** The changes that the draft held when it was brought back, if it was. */
    restored: restored ? changesIn(restored) : [],
    /** Whether an attempt to save got no answer, and so may have been stored. */
    unanswered: draft?.unanswered !== undefined,
    partlySaved: draft?.partlySaved ?? false,
    saving,
    busy: saving || uploads > 0,
    submit,
    discard,
    valueFor(name: string): unknown {
      if (Object.hasOwn(edits, name)) return edits[name];
      if (setup.forMany && !transition) return null;
      return preview?.values.has(name) ? preview.values.get(name) : stored?.[name];
    },
    payload: () => payloadOf(fields, edits, hidden, stored),
    set: (name: string, value: unknown) => change((old) => ({ ...old, [name]: value })),
    change,
    leave: (path: string) => setLeft((old) => (old.has(path) ? old : new Set([...old, path]))),
    onUploading: (step: number) => setUploads((count) => count + step),
  };
}
