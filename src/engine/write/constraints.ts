import { invalid } from '../../core/errors.ts';
import { inputsOf } from '../../core/expression/reads.ts';
import { type Expression, mentions } from '../../core/expression/tree.ts';
import { breaksBound, outOfBound } from '../../core/fields/bounds.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import { emptyValue } from '../../core/fields/read-value.ts';
import { holdsFiles } from '../../core/fields/traits.ts';
import { memoize } from '../../core/memo.ts';
import type { Field } from '../../core/model/entity.ts';
import { withCurrency } from '../../core/values/format.ts';
import { matchesWhole } from '../../core/values/pattern.ts';
import { trim } from '../../core/values/text.ts';
import { type Row, unchanged, type Value } from '../../core/values/value.ts';
import { storedAmong } from '../../store/schema/names.ts';
import { explained } from '../explain/explained.ts';
import { attachmentFault } from '../files/attachments.ts';
import { ReaderView } from '../read/render.ts';
import { holds, resolve } from '../resolve.ts';
import type { Draft, Holder } from './draft.ts';
import { foreignAmong } from './organisation.ts';
import { idsIn, UNKNOWN } from './references.ts';
import { needsAnswer } from './rehearsal.ts';

const MOST_FAULTS = 200;

const isBlank = (value: Value) =>
  value === null ||
  (Array.isArray(value) && value.length === 0) ||
  (typeof value === 'string' && trim(value) === '');

/** Whether a refusal may quote the bound: only if it follows from data that the writer can read. */
async function isDisclosed(
  draft: Draft,
  holder: Holder,
  bound: Expression,
  limit: Value,
): Promise<boolean> {
  const readsData = inputsOf(bound.root).some(
    (node) => node.kind === 'member' || node.kind === 'entity',
  );
  if (!readsData) return true;
  const { writing, entity, target, root } = draft;
  const { input = null, line = null } = draft.scopeOf(holder);
  const subject = {
    entity,
    record: target ?? draft.row,
    before: target ?? (root.old as Row | null),
    others: { input, line },
  };
  return unchanged(
    limit,
    await (await ReaderView.of(writing, writing.audience, subject)).value(bound),
  );
}

async function disclosedCurrency(draft: Draft, holder: Holder, { currencyValue }: Field) {
  if (!currencyValue) return null;
  const code = await resolve(draft.writing, currencyValue, draft.scopeOf(holder));
  return (await isDisclosed(draft, holder, currencyValue, code)) ? code : null;
}

async function boundFault(
  draft: Draft,
  holder: Holder,
  field: Field,
  kind: 'min' | 'max',
): Promise<FieldFault | undefined> {
  const [bound, value] = [field[kind], holder.values[field.name] ?? null];
  if (!bound || value === null) return undefined;
  if (draft.isAdopted && ['now', 'today'].some((name) => mentions(bound.root, name)))
    return undefined;
  const limit = await resolve(draft.writing, bound, draft.scopeOf(holder));
  const worked = { kind, limit, type: bound.root.type };
  if (!breaksBound(field, value, worked)) return undefined;
  if (!(await isDisclosed(draft, holder, bound, limit)))
    return new FieldFault('OUT_OF_RANGE', (m) => m.complaints.outOfRange);
  const type = withCurrency(worked.type, await disclosedCurrency(draft, holder, field));
  return outOfBound(field, { ...worked, type }, draft.writing.app.model.purpose);
}

async function valueFault(
  draft: Draft,
  holder: Holder,
  field: Field,
): Promise<FieldFault | undefined> {
  const value = holder.values[field.name];
  const outOfBounds =
    (field.min && (await boundFault(draft, holder, field, 'min'))) ??
    (field.max && (await boundFault(draft, holder, field, 'max')));
  if (outOfBounds) return outOfBounds;
  const { pattern } = field;
  if (pattern && typeof value === 'string' && !matchesWhole(value, pattern)) {
    return new FieldFault('PATTERN', (m) => m.complaints.pattern(pattern));
  }
  const isWorkedOut = field.to && !holder.given.has(field.name);
  if (isWorkedOut && (await foreignAmong(draft, field, idsIn(holder, field).added)).length > 0)
    return UNKNOWN;
  for (const target of field.where && !draft.isAdopted ? idsIn(holder, field).added : []) {
    const scope = draft.scopeOf(holder);
    scope.target = target;
    const mayBePicked = await holds(draft.writing, field.where, scope);
    if (!mayBePicked) return new FieldFault('NOT_AN_OPTION', (m) => m.complaints.notPickable);
  }
  if (!holdsFiles(field)) return undefined;
  const place = { record: draft.row.id, field: (holder.within ?? field).name };
  return attachmentFault(
    draft.writing,
    field,
    idsIn(holder, field).added,
    holder.given.get(field.name) === 'request' ? place : undefined,
  );
}

async function faultOf(
  draft: Draft,
  holder: Holder,
  field: Field,
): Promise<FieldFault | undefined> {
  const value = holder.values[field.name] ?? null;
  const isChanged = !holder.old || !unchanged(holder.old[field.name], value);
  const mayNowBeRequired = field.required && field.when && isBlank(value);
  if (!isChanged && !mayNowBeRequired) return undefined;
  const isShown =
    (!field.when || (await draft.isShown(holder, field))) &&
    (!holder.within || (await draft.isShown(draft.root, holder.within)));
  if (!isShown) {
    if (!isChanged || unchanged(value, emptyValue(field))) return undefined;
    // A record from elsewhere may have kept the value from when the field applied.
    if (holder.given.get(field.name) === 'request' && !draft.isAdopted)
      return new FieldFault('READ_ONLY', (m) => m.complaints.notApplicable);
  } else if (field.required && isBlank(value)) {
    const wasRequired = !isChanged && (await draft.isShown(holder, field, 'old'));
    return wasRequired ? undefined : new FieldFault('REQUIRED', (m) => m.complaints.required);
  }
  return isChanged ? valueFault(draft, holder, field) : undefined;
}

/** In a rehearsal, whether the field's value or its constraints depend on the answer. */
const awaitsAnswer = ({ writing, entity }: Draft, { name, when, min, max }: Field) =>
  writing.unknown &&
  (writing.unknown.has(`${entity.name}.${name}`) || needsAnswer(writing, when, min, max));

const checkedAmong = memoize((fields: Field[]) =>
  storedAmong(fields).filter(({ builtIn }) => builtIn !== 'record'),
);

/** Checks the values that a write changes, and refuses it with every fault found. */
export async function requireValid(draft: Draft): Promise<void> {
  for (const holder of draft.holders) {
    const { values, old } = holder;
    for (const field of checkedAmong(holder.fields)) {
      if (draft.faults.length >= MOST_FAULTS) break;
      const value = values[field.name] ?? null;
      // Most fields of most writes are as they were, or are new, empty and optional.
      const isAsItWas = old !== null && unchanged(old[field.name], value);
      if (isAsItWas ? !(field.required && field.when) : value === null && !field.required) continue;
      if (draft.hasFailed(holder, field)) continue;
      if (awaitsAnswer(draft, holder.within ?? field)) continue;
      const fault = await faultOf(draft, holder, field);
      if (fault) draft.fail(holder, field, fault);
    }
  }
  if (draft.faults.length === 0) return;
  const refused = invalid(draft.faults.slice(0, MOST_FAULTS));
  throw await explained(draft.writing, refused, { kind: 'draft', draft });
}
