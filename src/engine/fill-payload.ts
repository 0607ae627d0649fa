import type { Expression } from '../core/expression/tree.ts';
import type { Payload } from '../core/model/call.ts';
import { asList, type Value, type Values } from '../core/values/value.ts';

interface Filler {
  /** The value of a leaf, or the list of an `each`. It decides whose view of the data that is. */
  resolve(expression: Expression, variables: Values): Promise<Value>;
  /** What stands in the result for the value of a leaf. */
  write(value: Value, expression: Expression, variables: Values): unknown;
}

/** A payload as plain lists and objects, with its expressions worked out in written order. */
export async function fillPayload(
  payload: Payload,
  variables: Values,
  filler: Filler,
): Promise<unknown> {
  if ('value' in payload)
    return filler.write(await filler.resolve(payload.value, variables), payload.value, variables);
  const filled: unknown[] = [];
  if ('each' in payload) {
    for (const item of asList(await filler.resolve(payload.each, variables)))
      filled.push(await fillPayload(payload.values, { ...variables, item }, filler));
    return filled;
  }
  for (const part of 'list' in payload ? payload.list : payload.entries.map(({ value }) => value))
    filled.push(await fillPayload(part, variables, filler));
  if ('list' in payload) return filled;
  return Object.fromEntries(payload.entries.map(({ key }, at) => [key, filled[at]]));
}
