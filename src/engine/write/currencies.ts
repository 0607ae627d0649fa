import { refusal } from '../../core/errors.ts';
import { checkExpression } from '../../core/expression/check.ts';
import type { Expression } from '../../core/expression/tree.ts';
import { recordType } from '../../core/expression/types.ts';
import { memoize } from '../../core/memo.ts';
import { type Amount, sharedAmountsIn } from '../../core/model/amounts.ts';
import type { Entity } from '../../core/model/entity.ts';
import { getNamed, type Model } from '../../core/model/model.ts';
import { holds } from '../resolve.ts';
import { type Step, variablesOf, type WriteContext } from './write-context.ts';

// A payment of 100 that takes its currency from its invoice must not turn from dollars into euros
// because the invoice is edited. So each field along such a path is watched.

interface Watch {
  /** The watched field, as `changedKeys` names it. */
  key: string;
  /** The entity that holds the amount. */
  holder: Entity;
  /** Whether the write gives a stored amount of another record a new currency. */
  changesCurrency: Expression;
}

function watchesOf({ entities }: Model, holder: Entity, { field, within, path }: Amount): Watch[] {
  const hasAmount = within
    ? `other.${within.name}.exists(row, row.${field.name} != null)`
    : `other.${field.name} != null`;
  let entity = holder;
  return path.slice(0, -1).map((reference, at) => {
    entity = getNamed(entities, getNamed(entity.fields, reference).to ?? '');
    const [toHere, onward] = [path.slice(0, at + 1).join('.'), path.slice(at + 1).join('.')];
    const isOther = entity === holder ? ' && other != record' : '';
    const source = `!same(before.${onward}, record.${onward}) && ${holder.name}.exists(other, other.${toHere} == record${isOther} && ${hasAmount})`;
    const record = recordType(entity.name);
    const environment = { entities, constants: [], variables: { record, before: record } };
    const changesCurrency = checkExpression(source, environment).expression as Expression;
    return { key: `${entity.name}.${path[at + 1]}`, holder, changesCurrency };
  });
}

const currencyWatches = memoize((model: Model) =>
  model.entities.flatMap((holder) =>
    sharedAmountsIn(holder.fields)
      .filter(({ field }) => !field.virtual)
      .flatMap((amount) => watchesOf(model, holder, amount)),
  ),
);

/** Whether any amount takes its currency from another record. */
export const sharesCurrencies = (model: Model) => currencyWatches(model).length > 0;

export async function requireKeptCurrencies(
  writing: WriteContext,
  step: Step,
  changed: Set<string>,
): Promise<void> {
  for (const { key, holder, changesCurrency } of currencyWatches(writing.app.model)) {
    if (!changed.has(key) || !(await holds(writing, changesCurrency, variablesOf(writing, step))))
      continue;
    throw refusal('IN_USE', (m) => m.records.currencyInUse(step.entity.label, holder.plural));
  }
}
