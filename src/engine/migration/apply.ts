import { alterTables } from '../../store/migration/alter.ts';
import { addLowerColumns, dropLowerColumns } from '../../store/migration/lower-columns.ts';
import {
  isKeptEntity,
  isKeptField,
  type KeptEntity,
  matchLayout,
  withCells,
} from '../../store/migration/match.ts';
import {
  alterWithinColumn,
  changesOrganisation,
  fillWithinColumn,
} from '../../store/migration/organisations.ts';
import { dropIndexes, isUnique, syncIndexes } from '../../store/schema/indexes.ts';
import type { Layout } from '../../store/schema/layout.ts';
import { tableName } from '../../store/schema/names.ts';
import { forgetRemovedSchedules } from '../calls/schedules.ts';
import type { WriteContext } from '../write/write-context.ts';
import { planConstraints, planRules, planUniqueness } from './checks.ts';
import { migrateConstants } from './constants.ts';
import { planCurrencies } from './currencies.ts';
import { planDocuments } from './documents.ts';
import { planEndpoints } from './endpoints.ts';
import { migrateLinks } from './links.ts';
import { followRenames, forgetEntity } from './mentions.ts';
import { planOrganisation } from './organisations.ts';
import { migrateTimers, planCalls } from './pending.ts';
import { Plan } from './plan.ts';
import { needsReindexing, needsValues, reviseRecords } from './records.ts';
import { inRevisionOrder } from './revision-order.ts';
import { followInViews } from './saved-views.ts';
import { planStructure } from './structure.ts';
import { convertField, needsConversion, planAddedOptions } from './values.ts';

/** Converts an entity's columns, and says whether each of its records has to be gone over. */
async function convertEntity(
  writing: WriteContext,
  plan: Plan,
  match: KeptEntity,
): Promise<boolean> {
  const kept = withCells(match.fields).filter(isKeptField);
  const converted = kept.filter(needsConversion);
  const isDue = needsValues(writing.app.model, match) || needsReindexing(match);
  const mayCollide =
    converted.length > 0 || (isDue && match.to.fields.some(({ compute }) => compute));
  // Values that come to collide are counted afterwards, instead of failing a statement now.
  if (mayCollide) await dropIndexes(writing.transaction, tableName(match.to.name), isUnique);
  for (const field of kept) planAddedOptions(plan, field);
  let isChanged = false;
  for (const field of converted)
    isChanged = (await convertField(writing, plan, match.to, field)) || isChanged;
  return isChanged || isDue;
}

/**
 * Brings the data from `layout` to the application's model, and says what that did. The plan is
 * the record of a real run, so the two cannot differ; whoever only wants the plan rolls back.
 */
export async function applyChanges(outer: WriteContext, layout: Layout): Promise<Plan> {
  const { transaction, app } = outer;
  const plan = new Plan();
  const writing = await migrateConstants(outer, plan);
  const matches = matchLayout(layout, app.model);
  const kept = matches.filter(isKeptEntity);
  // PostgreSQL cannot alter a table whose deferred checks are still to run.
  if (transaction.dialect.name === 'postgres')
    await transaction.run('SET CONSTRAINTS ALL IMMEDIATE');
  for (const match of matches) {
    await planStructure(transaction, plan, match);
    if (match.from && !match.to) await forgetEntity(transaction, match.from.name);
  }
  for (const match of kept) await dropLowerColumns(transaction, match);
  await alterTables(transaction, matches);
  const moved = kept.filter((match) => changesOrganisation(match, kept));
  const followPaths = async () => {
    for (const { to } of moved) await fillWithinColumn(transaction, app.model.entities, to);
  };
  for (const match of moved) await alterWithinColumn(transaction, match);
  await followRenames(writing, matches);
  await followInViews(writing, matches);
  const revised: KeptEntity[] = [];
  for (const match of kept) if (await convertEntity(writing, plan, match)) revised.push(match);
  for (const match of kept) await addLowerColumns(transaction, match);
  await syncIndexes(transaction, app.model, { unique: false });
  await followPaths();
  for (const match of inRevisionOrder(app.model, revised)) {
    await reviseRecords(writing, plan, match);
    // A default may have given its records their organisation.
    if (moved.includes(match)) await followPaths();
  }
  for (const match of kept) {
    await planOrganisation(
      writing,
      plan,
      match,
      moved.map(({ to }) => to),
    );
    await planUniqueness(writing, plan, match.to);
    await planConstraints(writing, plan, match);
    await planCurrencies(writing, plan, match);
    await planRules(writing, plan, match, revised.includes(match));
    await migrateTimers(writing, plan, match, revised.length > 0);
  }
  await planCalls(writing, plan);
  await planDocuments(writing, plan);
  await migrateLinks(writing, plan);
  await planEndpoints(writing, plan);
  await forgetRemovedSchedules(writing);
  if (!plan.has('blocked')) await syncIndexes(transaction, app.model);
  return plan;
}
