import type { Field } from '../../core/model/entity.ts';
import type { Reader } from '../../store/database.ts';
import {
  type EntityMatch,
  type FieldMatch,
  isKeptEntity,
  isKeptField,
  isRenamed,
  type KeptEntity,
  withCells,
} from '../../store/migration/match.ts';
import { tallyHolders, tallyOf } from '../../store/migration/tally.ts';
import { table } from '../../store/schema/names.ts';
import { holders, type Plan, verb } from './plan.ts';

// What is added, renamed and removed, counted while the tables are still as they were.

const BUILT_IN = new Map([
  ['state', 'The lifecycle'],
  ['number', 'The series'],
]);

export function typeInWords({ type, to, scale, compute, ...field }: Field): string {
  const currency = field.currencyPath ?? field.currency;
  if (to) return `${type} to ${to}`;
  const places = scale === undefined ? '' : ` with ${scale} place${scale === 1 ? '' : 's'}`;
  return `${compute ? 'computed ' : ''}${type}${currency ? ` in ${currency}` : ''}${places}`;
}

const renameHelp = (name: string) =>
  `If it was renamed, write \`was: ${name}\` under its new name.`;

async function planRemovedField(reader: Reader, plan: Plan, entity: KeptEntity, match: FieldMatch) {
  const { from, successor, formerOwner, owner } = match;
  if (!from || from.name === 'stateSince') return;
  const path = [...owner, from.name];
  const builtIn = BUILT_IN.get(from.name);
  const what = successor
    ? `Changes from ${typeInWords(from)} to ${typeInWords(successor)}`
    : `${builtIn ?? 'The field'} is removed`;
  if (from.formula) return plan.add('safe', path, `${what}; its values were computed.`);
  const held = await tallyHolders(reader, formerOwner, from);
  if (held.count === 0) return plan.add('safe', path, `${what}; it holds no data.`);
  const losers = `${holders(entity.to, held, owner)} ${verb(held, 'loses its', 'lose their')}`;
  const help = successor || builtIn ? undefined : renameHelp(from.name);
  plan.add('loss', path, `${what}: ${losers} \`${from.name}\`.`, held, help);
}

async function planField(reader: Reader, plan: Plan, entity: KeptEntity, match: FieldMatch) {
  const { to, owner, formerOwner } = match;
  if (!to) return planRemovedField(reader, plan, entity, match);
  const path = [...owner, to.name];
  if (!isKeptField(match)) {
    const isSuccessor = withCells(entity.fields).some(({ successor }) => successor === to);
    if (!isSuccessor && to.name !== 'stateSince')
      plan.add('safe', path, `${BUILT_IN.get(to.name) ?? 'The field'} is added.`);
    return;
  }
  const { from } = match;
  if (isRenamed(match)) {
    const held = await tallyHolders(reader, formerOwner, from);
    const keepers = `${holders(entity.to, held, owner)} ${verb(held, 'keeps its', 'keep their')}`;
    plan.add('safe', path, `Renamed from \`${from.name}\`; ${keepers} value.`, held);
  }
  if (from.unique !== to.unique)
    plan.add('safe', path, to.unique ? 'Becomes unique.' : 'No longer unique.');
  if (from.ignoreCase !== to.ignoreCase)
    plan.add('safe', path, to.ignoreCase ? 'Now ignores case.' : 'No longer ignores case.');
  if (to.name === 'number' && entity.from.number !== entity.to.number)
    plan.add('safe', path, `New numbers follow ${entity.to.number}; those given stay.`);
  if (to.name === 'number' && String(entity.from.numberOn) !== String(entity.to.numberOn)) {
    const moment = entity.to.numberOn?.join(' or ') ?? 'creation';
    plan.add('safe', path, `Numbers are now given on ${moment}; those given stay.`);
  }
  if (from.formula && !to.compute)
    plan.add('safe', path, 'No longer computed; the present values stay.');
  if (!from.currency || !to.currency || from.currency === to.currency) return;
  const held = await tallyHolders(reader, formerOwner, from);
  const message = `The amounts of ${holders(entity.to, held, owner)} are in ${from.currency}, and would be read as ${to.currency} without conversion.`;
  if (held.count > 0 && !to.compute) plan.add('loss', path, message, held);
  else plan.add('safe', path, `Changes from ${from.currency} to ${to.currency}.`);
}

export async function planStructure(reader: Reader, plan: Plan, match: EntityMatch): Promise<void> {
  const { from, to } = match;
  if (!from) return plan.add('safe', [to?.name ?? ''], 'The entity is added.');
  const everyRecord = () => tallyOf(reader, table(from.name));
  if (!isKeptEntity(match)) {
    const all = await everyRecord();
    if (all.count === 0)
      return plan.add('safe', [from.name], 'The entity is removed; it is empty.');
    const message = `The entity is removed: ${holders(from, all)} ${verb(all, 'is', 'are')} deleted.`;
    return plan.add('loss', [from.name], message, all, renameHelp(from.name));
  }
  if (isRenamed(match)) {
    const all = await everyRecord();
    const message = `Renamed from \`${from.name}\`, with ${holders(match.to, all)}.`;
    plan.add('safe', [match.to.name], message, all);
  }
  for (const field of withCells(match.fields)) await planField(reader, plan, match, field);
}
