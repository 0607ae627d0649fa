import type { RollUp } from '../../core/expression/roll-ups.ts';
import { descendants, type Type } from '../../core/expression/tree.ts';
import { memoize } from '../../core/memo.ts';
import type { Value, Values } from '../../core/values/value.ts';
import { Selection } from '../../store/sql/selection.ts';
import type { Bindings } from '../../store/sql/statement.ts';
import { scalar } from '../../store/sql/term.ts';
import type { Context } from '../context.ts';
import { planned } from '../query.ts';
import { resolveByQuery } from '../resolve-by-query.ts';

/** The SQL for a number or a list depends on its value. That for these does not. */
const BINDABLE: Type['kind'][] = ['record', 'text', 'date', 'datetime'];

let keys = 0;

/** What its statement is kept under, if one statement serves all its parameters. */
const keyOf = memoize(({ parameters, total }: RollUp) => {
  const isBindable = [...parameters.values()].every(({ type }) => BINDABLE.includes(type.kind));
  const hasLink = [...descendants(total)].some(({ kind }) => kind === 'link');
  return isBindable && !hasLink ? `total ${++keys}` : undefined;
});

/** Whether its total is its result, and is asked for by a statement that is kept. */
export const isPlainTotal = (rollUp: RollUp) =>
  rollUp.ifNone === undefined && !rollUp.except && keyOf(rollUp) !== undefined;

/** Has the database work out a roll-up's total, over all data. */
export async function queryTotal(
  context: Context,
  rollUp: RollUp,
  parameters: Values,
): Promise<Value> {
  const key = keyOf(rollUp);
  if (!key) return resolveByQuery(context, rollUp.total, parameters);
  const { query, sql, get } = planned(context, key, (query) => {
    const compiler = query.compiler.unrestricted();
    const slots = [...rollUp.parameters].map(([name, { type }]) => [
      name,
      scalar(type, query.statement.slot(name, type)),
    ]);
    const selection = new Selection(compiler, true);
    const get = selection.value(compiler.term(rollUp.total, Object.fromEntries(slots)));
    return { query, get, sql: `SELECT ${selection.sql}` };
  });
  const [cells = []] = await query.run(context, sql, parameters as Bindings);
  return get(cells);
}
