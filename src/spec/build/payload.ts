import { literal, parseLiteral } from '../../core/expression/literals.ts';
import type { Expression } from '../../core/expression/tree.ts';
import { NULL, TEXT } from '../../core/expression/types.ts';
import type { Payload } from '../../core/model/call.ts';
import { isNull, type Scalar, type YamlNode } from '../yaml/node.ts';
import { typeOfLiteral } from './constants.ts';
import type { Scope } from './context.ts';
import { itemsFrom, repetitionIn } from './each.ts';
import { FAULTY } from './expressions.ts';
import { warnIfMeantAsExpression } from './taken-as-text.ts';
import { expressionAfterEquals, isExpression, literalExpression } from './values.ts';

/** Lists and maps of any shape, whose leaves are literals or expressions. */
export function payloadOf(scope: Scope, node: YamlNode): Payload {
  if (node.kind === 'faulty') return { value: FAULTY };
  if (node.kind === 'scalar') return { value: leafOf(scope, node) };
  if (node.kind === 'sequence') return { list: node.items.map((item) => payloadOf(scope, item)) };
  const repetition = repetitionIn(node);
  if (repetition && usesItem(repetition.values)) {
    const items = itemsFrom(scope, repetition.each);
    if (!items) return { value: FAULTY };
    return { each: items.list, values: payloadOf(items.scope, repetition.values) };
  }
  return {
    entries: node.entries.map(({ key, value }) => ({
      key: key.value,
      value: payloadOf(scope, value),
    })),
  };
}

/** A receiver may itself expect the keys `each` and `values`. Without `item`, they are sent as they are. */
function usesItem(node: YamlNode): boolean {
  if (node.kind === 'sequence') return node.items.some(usesItem);
  if (node.kind === 'mapping')
    return node.entries.some(({ key, value }) =>
      key.value === 'each' && value.kind === 'scalar' ? namesItem(value) : usesItem(value),
    );
  return node.kind === 'scalar' && isExpression(node) && namesItem(node);
}

/** Not as a field, in quotes, or as the variable of a list function. */
function namesItem({ value }: Scalar): boolean {
  const bare = value.replace(/'[^']*'|"[^"]*"/g, '');
  return (
    /(?<![\w.])item\b/.test(bare) &&
    !/\.(exists|all|filter|map|find|sortBy)\(\s*item\s*,/.test(bare)
  );
}

function leafOf(scope: Scope, scalar: Scalar): Expression {
  if (isExpression(scalar)) return expressionAfterEquals(scope, scalar);
  if (isNull(scalar)) return { source: 'null', root: literal(NULL, null) };
  warnIfMeantAsExpression(scope, scalar);
  // JSON has no dates or durations, so those are sent as they are written.
  const type = typeOfLiteral(scalar);
  const isNative = type.kind === 'number' || type.kind === 'boolean';
  const root = (isNative && parseLiteral(type, scalar.value)) || literal(TEXT, scalar.value);
  return literalExpression(root, scalar.value);
}
