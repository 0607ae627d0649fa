import { confirmedAddress, linkOf, personOf } from '../core/access/actor.ts';
import { LINKED } from '../core/access/links.ts';
import { Budget, metered } from '../core/budget.ts';
import { evaluate } from '../core/expression/evaluate.ts';
import type { Expression, Node } from '../core/expression/tree.ts';
import { NULL } from '../core/expression/types.ts';
import type { Assignment } from '../core/model/lifecycle.ts';
import type { Value, Values } from '../core/values/value.ts';
import { Selection } from '../store/sql/selection.ts';
import { known, type Scope } from '../store/sql/term.ts';
import type { Context } from './context.ts';
import { Query, worldOf } from './query.ts';
import { buildsRows, resolveRows } from './resolve-rows.ts';

export function knownScope(variables: Values): Scope {
  return Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [name, known(NULL, value)]),
  );
}

/**
 * The value of an expression: in memory if all that it reads is at hand, else by one query.
 * It sees all data, or with `asActor`, beyond its variables only what the actor may read.
 */
export async function resolve(
  context: Context,
  expression: Expression,
  variables: Values,
  asActor = false,
): Promise<Value> {
  const person = personOf(context.actor);
  const all = {
    user: person
      ? { id: person.id, name: person.name, email: confirmedAddress(person), roles: person.roles }
      : null,
    [LINKED]: linkOf(context.actor)?.id ?? null,
    now: context.now,
    today: context.today,
    ...variables,
  };
  const { budget = new Budget() } = context;
  const value = metered(budget, () =>
    evaluate(expression.root, all, worldOf(context.app, context.constants, context.linkStamp)),
  );
  if (value !== undefined) return value;
  if (buildsRows(expression.root)) {
    const part = (root: Node, more?: Values) =>
      resolve({ ...context, budget }, { source: '', root }, { ...variables, ...more }, asActor);
    return resolveRows(expression.root, part);
  }
  const query = new Query(context);
  const compiler = asActor ? query.compiler : query.compiler.unrestricted();
  const selection = new Selection(compiler, true);
  const term = metered(budget, () => compiler.term(expression.root, knownScope(all)));
  if (term.kind === 'known') return term.value;
  const get = selection.value(term);
  const [cells = []] = await query.run(context, `SELECT ${selection.sql}`);
  return get(cells);
}

/** Whether a condition is true. An absent condition counts as true. */
export async function holds(
  context: Context,
  condition: Expression | undefined,
  variables: Values,
): Promise<boolean> {
  return !condition || (await resolve(context, condition, variables)) === true;
}

export async function resolveAll(
  context: Context,
  assignments: Assignment[],
  variables: Values,
): Promise<Values> {
  const values: Values = {};
  for (const { field, value } of assignments)
    values[field] = await resolve(context, value, variables);
  return values;
}
