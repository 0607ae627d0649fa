import { checkExpression } from '../../core/expression/check.ts';
import { recordType } from '../../core/expression/types.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import { isKeptField, type KeptEntity, withCells } from '../../store/migration/match.ts';
import type { WriteContext } from '../write/write-context.ts';
import { holders, type Plan } from './plan.ts';
import { tallyWhere } from './tally-where.ts';

// Nothing converts amounts, so a migration that gives a stored amount another currency is a loss.
// This is about currencies that come from a field; `structure.ts` compares two fixed ones.

/** The old path in the new names. Undefined if one of its fields is gone. */
function renamed(
  entities: Entity[],
  fields: { record: Field[]; line: Field[] },
  path: string,
): string | undefined {
  const [root, ...names] = path.split('.');
  let candidates = root === 'line' ? fields.line : fields.record;
  const steps = names.map((name) => {
    const field = findNamed(candidates, name) ?? candidates.find(({ was }) => was === name);
    candidates = findNamed(entities, field?.to ?? '')?.fields ?? [];
    return field?.name;
  });
  return steps.includes(undefined) ? undefined : [root, ...steps].join('.');
}

export async function planCurrencies(writing: WriteContext, plan: Plan, match: KeptEntity) {
  const { entities } = writing.app.model;
  const { to: entity } = match;
  const environment = { entities, constants: [], variables: { record: recordType(entity.name) } };
  for (const { from, to, owner } of withCells(match.fields).filter(isKeptField)) {
    const [was, is] = [from, to].map((field) => field.currencyPath ?? field.currency);
    if (from.currencyPath && !is) {
      const message = 'Its values lose their currency, so totals no longer keep currencies apart.';
      plan.add('notice', [...owner, to.name], message);
    }
    if (!was || !is || !(from.currencyPath || to.currencyPath) || to.compute) continue;
    const lines = findNamed(entity.fields, owner[1] ?? '');
    const fields = { record: entity.fields, line: lines?.fields ?? [] };
    const old = from.currencyPath ? renamed(entities, fields, was) : `'${was}'`;
    const next = to.currencyPath ?? `'${is}'`;
    if (old === next) continue;
    const condition = (...tests: string[]) => {
      const all = [`${lines ? 'line' : 'record'}.${to.name} != null`, ...tests].join(' && ');
      const source = lines ? `record.${lines.name}.exists(line, ${all})` : all;
      return checkExpression(source, environment).expression;
    };
    // Where the old currency can no longer be told, every amount counts.
    const differs = (old && condition(`!same(string(${old}), string(${next}))`)) || condition();
    const affected = await tallyWhere(writing, entity, (holds) => holds(differs));
    const path = [...owner, to.name];
    const message = `The amounts of ${holders(entity, affected, owner)} are in ${was}, and would be read in ${is} without conversion.`;
    if (affected.count > 0) plan.add('loss', path, message, affected);
    else plan.add('safe', path, `Its currency changes from ${was} to ${is}; no amount changes.`);
  }
}
