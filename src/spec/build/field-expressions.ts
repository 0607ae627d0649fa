import { constantExpression } from '../../core/expression/literals.ts';
import type { Expression, Type } from '../../core/expression/tree.ts';
import { INTEGER, inputType, recordType, typeOfField } from '../../core/expression/types.ts';
import { isSingle, traitsOf } from '../../core/fields/traits.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { isNull, type YamlNode } from '../yaml/node.ts';
import { checkBounds, isCounted } from './bounds.ts';
import { type Context, extend, type Scope, scopeOf } from './context.ts';
import { conditionOf, expressionOf, FAULTY } from './expressions.ts';
import type { FieldOutline } from './field-outline.ts';
import { fieldValueFrom, valueFrom } from './values.ts';
import { checkOwnAmounts } from './written-amounts.ts';

/** An expression, or for lines also rows that are written out. */
function formulaOf(scope: Scope, node: YamlNode, type: Type, cells?: Field[]): Expression {
  if (node.kind === 'scalar') return expressionOf(scope, node, type);
  if (cells) return valueFrom(scope, node, type, cells);
  const help = 'If this is meant as an expression, put it in quotes.';
  const message = 'Only `lines` are computed from rows; this takes an expression.';
  return scope.context.reporter.error(node.span, 'wrong-shape', message, help) ?? FAULTY;
}

/**
 * `local` holds the extra variables in scope, `line` or `input`. Defaults are built last, because
 * they are checked against the field's other keys.
 */
export function addFieldExpressions(
  context: Context,
  entity: Entity,
  outlines: FieldOutline[],
  local: Record<string, Type> = {},
): void {
  const stored = extend(scopeOf(context, entity), local);
  const writing = extend(scopeOf(context, entity, 'before', 'user'), local);
  for (const { field, draft, rows } of outlines) {
    const type = typeOfField(field, entity.name);
    const picksOrganisation =
      entity.fields.includes(field) && entity.within?.path[0] === field.name;
    const picking = { ...writing, picksOrganisation };
    const bound = (node: YamlNode | undefined) =>
      node && !isNull(node) && (isSingle(field) || isCounted(field))
        ? valueFrom(writing, node, isCounted(field) ? INTEGER : type)
        : undefined;
    if (draft.keys.when) field.when = conditionOf(stored, draft.when) ?? FAULTY;
    if (draft.keys.compute && (isSingle(field) || field.fields)) {
      field.compute = draft.compute ? formulaOf(stored, draft.compute, type, field.fields) : FAULTY;
    }
    if (field.to) {
      field.where = conditionOf(extend(picking, { target: recordType(field.to) }), draft.where);
    }
    field.min = bound(draft.min);
    field.max = bound(draft.max);
    const { defaultMaxLength } = traitsOf(field);
    if (defaultMaxLength && !field.compute)
      field.max ??= constantExpression(INTEGER, String(defaultMaxLength));
    checkBounds(context, field, (draft.min ?? draft.max ?? draft).span);
    if (type.kind === 'list' && field.fields) {
      const line = local.input ? inputType(field.fields, entity.name) : type.item;
      addFieldExpressions(context, entity, rows, { ...local, line });
    }
    if (draft.keys.default && !(draft.default && isNull(draft.default))) {
      field.default = draft.default
        ? fieldValueFrom(picking, draft.default, field, entity.name)
        : FAULTY;
    }
    const [value, node] = [field.compute ?? field.default, draft.compute ?? draft.default];
    if (value && node) checkOwnAmounts(writing, { field, value: value.root, span: node.span });
  }
}
