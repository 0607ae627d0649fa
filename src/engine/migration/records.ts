import { mentions } from '../../core/expression/tree.ts';
import { emptyValue } from '../../core/fields/read-value.ts';
import { isList } from '../../core/fields/traits.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import type { Model } from '../../core/model/model.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { asList, type Row, unchanged, type Values } from '../../core/values/value.ts';
import {
  type FieldMatch,
  isRenamed,
  isReshaped,
  type KeptEntity,
  withCells,
} from '../../store/migration/match.ts';
import { Tally } from '../../store/migration/tally.ts';
import { allRows } from '../../store/rows.ts';
import { saveRow } from '../../store/save-row.ts';
import { formulaOf } from '../../store/schema/layout.ts';
import { indexRecord } from '../../store/search/indexing.ts';
import { timersTable } from '../../store/tables/timers.ts';
import { onceTimersOf } from '../timers/schedule.ts';
import { Draft, type Holder } from '../write/draft.ts';
import { addHistory } from '../write/history.ts';
import { enterState } from '../write/steps.ts';
import type { WriteContext } from '../write/write-context.ts';
import { followFiles } from './files.ts';
import { hasNewSeries, type Numbering, numberingOf } from './numbers.ts';
import { holders, type Plan, verb } from './plan.ts';

// Gives existing records what the engine would have given them: defaults, numbers, states and
// computed values. No rule, call or effect is set off.

/**
 * Whether existing records get a new field's default. Not if it reads the user or the clock, which
 * would invent facts.
 */
export function takesDefault({ from, to }: FieldMatch): boolean {
  const root = to?.default?.root;
  if (from || !root) return false;
  return !['user', 'before', 'now', 'today'].some((name) => mentions(root, name));
}

/** Whether the field's values are yet to be worked out. */
export function isDue(model: Model, match: FieldMatch): boolean {
  if (!match.to) return false;
  if (match.to.compute) return match.from?.formula !== formulaOf(model, match.to);
  return takesDefault(match) || (!match.from && match.to.builtIn !== undefined);
}

export function needsValues(model: Model, match: KeptEntity): boolean {
  return hasNewSeries(match) || withCells(match.fields).some((field) => isDue(model, field));
}

/** Search tokens hold the names of the entity and its fields, and the words of their values. */
export const needsReindexing = (match: KeptEntity) =>
  isRenamed(match) || match.fields.some(isReshaped);

function dropRemovedOptions({ fields, values }: Holder): void {
  for (const field of fields.filter(({ options, virtual }) => options && !virtual)) {
    const kept = asList(values[field.name]).filter((item) =>
      field.options?.some(({ value }) => value === item),
    );
    values[field.name] = isList(field) ? kept : (kept[0] ?? null);
  }
}

async function redraft(
  writing: WriteContext,
  match: KeptEntity,
  before: Row,
  defaulted: Set<Field>,
  numbering: Numbering,
) {
  const { to: entity } = match;
  const draft = new Draft(writing, entity, entity.fields, before);
  const existing = draft.holders.map((holder) => ({ holder, old: holder.old as Values }));
  for (const { holder } of existing) {
    dropRemovedOptions(holder);
    // As a new one, it takes the defaults of whichever fields were not given.
    holder.old = null;
    for (const field of holder.fields)
      if (!defaulted.has(field)) holder.given.set(field.name, 'derived');
  }
  Object.assign(draft.row, await numbering(draft.row));
  await draft.derive();
  for (const { holder, old } of existing) holder.old = old;
  if (entity.lifecycle && draft.row.state === null)
    await enterState(draft, entity.lifecycle.initial, draft.scopeOf(draft.root));
  return { draft, existing };
}

function planField(plan: Plan, entity: Entity, match: FieldMatch, changed: Tally): void {
  const { from, to, owner } = match;
  if (!to || to.name === 'stateSince') return;
  const [path, who] = [[...owner, to.name], holders(entity, changed, owner)];
  if (!from) {
    const source = to.compute ? 'computed value' : 'default';
    const what = { state: 'the initial state', number: 'a number' }[to.name] ?? `the ${source}`;
    plan.add('safe', path, `${who} ${verb(changed, 'gets', 'get')} ${what}.`, changed);
  } else if (to.compute && from.formula) {
    plan.add('notice', path, `Computed anew, it changes in ${who}.`, changed);
  } else if (to.compute) {
    plan.add('loss', path, `Now computed, it overwrites what was entered in ${who}.`, changed);
  }
}

export async function reviseRecords(writing: WriteContext, plan: Plan, match: KeptEntity) {
  const { transaction, app } = writing;
  const { to: entity } = match;
  const fields = withCells(match.fields);
  const matchOf = new Map(fields.map((field) => [field.to, field]));
  const defaulted = new Set(fields.filter(takesDefault).flatMap(({ to }) => to ?? []));
  const changed = new Map(fields.map((field) => [field, new Tally()]));
  const filled = new Map(fields.map((field) => [field, new Tally()]));
  const failed = new Map<string, Tally>();
  const hasStaleTokens = needsReindexing(match);
  const numbering = await numberingOf(writing, match);

  for await (const before of allRows(transaction, app.model, entity)) {
    const { draft, existing } = await redraft(writing, match, before, defaulted, numbering);
    const { row } = draft;
    let isOverwritten = false;
    for (const { holder, old } of existing) {
      for (const field of holder.fields) {
        const kept = matchOf.get(field);
        if (!kept || (kept.from && field.fields && !field.compute)) continue;
        if (unchanged(old[field.name], holder.values[field.name])) continue;
        isOverwritten ||= kept.from !== undefined;
        const wasBlank = !kept.from?.formula && unchanged(old[field.name], emptyValue(field));
        (kept.from && wasBlank ? filled : changed).get(kept)?.add(row.id);
      }
    }
    // Filling in a new field is no event in a record's life; changing a value that it had is one.
    if (isOverwritten) {
      row.version = Decimal.from(Number(before.version) + 1);
      if (row.state !== before.state) row._stay = Number(row.version);
      await draft.derive();
      await addHistory(writing, { entity, action: 'update', before, after: row, input: null });
    }
    for (const message of new Set(draft.faults.map((fault) => fault.message))) {
      failed.set(message, failed.get(message) ?? new Tally());
      failed.get(message)?.add(row.id);
    }
    if (before.state && row.state !== before.state)
      await timersTable.endStay(transaction, row.id, onceTimersOf(entity));
    await saveRow(transaction, entity, before, row);
    if (hasStaleTokens) await indexRecord(transaction, entity, undefined, row);
    await followFiles(writing, match, row);
  }
  for (const [field, tally] of changed) if (tally.count > 0) planField(plan, entity, field, tally);
  for (const [{ to, owner }, tally] of filled) {
    const message = `Now computed, it gets a value in ${holders(entity, tally, owner)} that had none.`;
    if (to?.compute && tally.count > 0) plan.add('notice', [...owner, to.name], message, tally);
    if (to?.builtIn && to.name === 'number' && tally.count > 0) {
      const numbered = `${holders(entity, tally)} ${verb(tally, 'gets', 'get')} a number.`;
      plan.add('notice', [...owner, to.name], numbered, tally);
    }
  }
  for (const [message, tally] of failed) {
    const who = holders(entity, tally);
    plan.add('blocked', [entity.name], `A value cannot be stored for ${who}: ${message}`, tally);
  }
}
