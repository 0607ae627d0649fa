import type { Parameterized } from '../../core/expression/parameters.ts';
import { descendants, type Node, type Type } from '../../core/expression/tree.ts';
import { memoize } from '../../core/memo.ts';
import type { Value, Values } from '../../core/values/value.ts';
import { Selection } from '../../store/sql/selection.ts';
import type { Bindings } from '../../store/sql/statement.ts';
import { known, scalar } from '../../store/sql/term.ts';
import type { Context } from '../context.ts';
import { planned } from '../query.ts';
import { resolveByQuery } from '../resolve-by-query.ts';

// Compiling a rule's search takes longer than running it. So its statement is kept, and each write
// binds its own values.

/** The SQL for any other value depends on it, as that for a number does on its places. */
const BOUND: Type['kind'][] = ['record', 'text', 'date', 'datetime'];
const LONGEST_KEY = 200;

let searches = 0;

/** None if it makes a link, which differs from one write to the next. */
const numberOf = memoize((root: Node) =>
  [...descendants(root)].some(({ kind }) => kind === 'link') ? undefined : ++searches,
);

/** Has the database work out a search, over all data. `values` holds records as their ids. */
export async function querySearch(
  context: Context,
  { root, parameters }: Parameterized,
  values: Values,
): Promise<Value> {
  const isBound = (name: string, { kind }: Type) => values[name] !== null && BOUND.includes(kind);
  let key = `search ${numberOf(root)}`;
  for (const [name, { type }] of parameters)
    key += isBound(name, type) ? ' ?' : ` ${JSON.stringify(values[name])}`;
  if (!numberOf(root) || key.length > LONGEST_KEY) return resolveByQuery(context, root, values);
  // These are the same for every actor, and must not push out the plans of anybody's lists.
  const system: Context = { ...context, actor: 'system' };
  const { query, sql, get } = planned(system, key, (query) => {
    const scope = [...parameters].map(([name, { type }]) => [
      name,
      isBound(name, type)
        ? scalar(type, query.statement.slot(name, type))
        : known(type, values[name] ?? null),
    ]);
    const compiler = query.compiler.unrestricted();
    const selection = new Selection(compiler, true);
    const get = selection.value(compiler.term(root, Object.fromEntries(scope)));
    return { query, get, sql: `SELECT ${selection.sql}` };
  });
  const [cells = []] = await query.run(system, sql, values as Bindings);
  return get(cells);
}
