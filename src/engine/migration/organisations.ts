import { isConfined, organisationColumn } from '../../core/access/organisations.ts';
import { checkExpression } from '../../core/expression/check.ts';
import { recordType } from '../../core/expression/types.ts';
import { isList } from '../../core/fields/traits.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { getNamed, type Model } from '../../core/model/model.ts';
import { type KeptEntity, withCells } from '../../store/migration/match.ts';
import { continueOwnSeries, continueSharedSeries } from '../../store/migration/organisations.ts';
import { tallyOf } from '../../store/migration/tally.ts';
import { table } from '../../store/schema/names.ts';
import type { WriteContext } from '../write/write-context.ts';
import { holders, type Plan, verb } from './plan.ts';
import { tallyWhere } from './tally-where.ts';

// A constraint can wait until a value is next written, but what keeps organisations apart cannot:
// a record without one, or with a reference into another, blocks the migration.

async function planWithin({ transaction }: WriteContext, plan: Plan, match: KeptEntity) {
  const { from, to: entity } = match;
  const { name, within } = entity;
  const isShared = !within || (from.number && !from.within);
  if (entity.number)
    await (isShared ? continueSharedSeries : continueOwnSeries)(transaction, entity);
  if (!within) return plan.add('safe', [name], 'No longer within an organisation.');
  const path = within.path.join('.');
  const lost = await tallyOf(
    transaction,
    `${table(name)} WHERE "${organisationColumn(entity)}" IS NULL`,
  );
  if (lost.count === 0) return plan.add('safe', [name], `Now within \`${path}\`.`);
  const message = `${holders(entity, lost)} ${verb(lost, 'has', 'have')} no \`${path}\` to be within.`;
  const help = 'Give the new field a `default`, or add it and fill it in before you add `within`.';
  plan.add('blocked', [name], message, lost, help);
}

/** Holds for a record whose field, or that of a row of `lines`, leads to another organisation. */
function crossing({ entities }: Model, entity: Entity, field: Field, lines?: string) {
  const organisation = (of: string, { within }: Entity) => [of, ...(within?.path ?? [])].join('.');
  const leaves = (target: string) => {
    const theirs = organisation(target, getNamed(entities, field.to ?? ''));
    return `${theirs} != null && ${theirs} != ${organisation('record', entity)}`;
  };
  const value = `${lines ? 'row' : 'record'}.${field.name}`;
  const test = isList(field) ? `${value}.exists(target, ${leaves('target')})` : leaves(value);
  const source = lines ? `record.${lines}.exists(row, ${test})` : test;
  const variables = { record: recordType(entity.name) };
  return checkExpression(source, { entities, constants: [], variables }).expression;
}

/** `changed` are the entities whose records may now be in other organisations than before. */
export async function planOrganisation(
  writing: WriteContext,
  plan: Plan,
  match: KeptEntity,
  changed: Entity[],
): Promise<void> {
  const { model } = writing.app;
  const { to: entity, fields } = match;
  if (changed.includes(entity)) await planWithin(writing, plan, match);
  for (const { from, to: field, owner } of withCells(fields)) {
    if (!field || !isConfined(model.entities, entity, field)) continue;
    if (from && !changed.some(({ name }) => name === entity.name || name === field.to)) continue;
    const condition = crossing(model, entity, field, owner[1]);
    const found = await tallyWhere(writing, entity, (holds) => holds(condition));
    const message = `${holders(entity, found)} ${verb(found, 'refers', 'refer')} to a record within another organisation.`;
    if (found.count > 0) plan.add('blocked', [...owner, field.name], message, found);
  }
}
