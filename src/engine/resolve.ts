import { Budget } from '../core/budget.ts';
import type { Expression } from '../core/expression/tree.ts';
import type { Assignment } from '../core/model/lifecycle.ts';
import type { Value, Values } from '../core/values/value.ts';
import type { Context } from './context.ts';
import { resolveByQuery } from './resolve-by-query.ts';
import { buildsRows, resolveRows } from './resolve-rows.ts';
import { Stepwise } from './roll-ups/stepwise.ts';

/**
 * The value of an expression: in memory if all that it reads is at hand or soon fetched, else by one query.
 * It sees all data, or with `asActor`, beyond its variables only what the actor may read.
 */
export async function resolve(
  context: Context,
  expression: Expression,
  variables: Values,
  asActor = false,
): Promise<Value> {
  const { root } = expression;
  const { rollUps, budget = new Budget() } = context;
  const stepwise = new Stepwise(context, budget, undefined, () =>
    rollUps?.helpsWith(context, root, variables, asActor) ? rollUps : undefined,
  );
  const outcome = stepwise.value(root, variables);
  const value = outcome instanceof Promise ? await outcome : outcome;
  if (value !== undefined) return value;
  const withBudget = { ...context, budget };
  if (!buildsRows(root))
    return resolveByQuery(withBudget, root, stepwise.withGlobals(variables), asActor);
  return resolveRows(root, (part, more) =>
    resolve(withBudget, { source: '', root: part }, { ...variables, ...more }, asActor),
  );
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
