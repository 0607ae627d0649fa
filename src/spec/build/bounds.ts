import type { Node } from '../../core/expression/tree.ts';
import { itemType, membersOf } from '../../core/expression/types.ts';
import { mustBeGiven } from '../../core/fields/needed.ts';
import { hasRows, isFlag, isFreeText, isNumeric } from '../../core/fields/traits.ts';
import type { Field } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import { Decimal, STORED_DIGITS } from '../../core/values/decimal.ts';
import { matchesWhole, patternFault } from '../../core/values/pattern.ts';
import { quote, type Span } from '../reporter.ts';
import type { Context } from './context.ts';

type Bound = string | number | boolean;

function literalOf(node: Node | undefined): Bound | undefined {
  return node?.kind === 'literal' ? (node.value ?? undefined) : undefined;
}

export function isCounted(field: Field): boolean {
  return isFreeText(field) || hasRows(field);
}

/** Whether the left bound is certain to be larger. False if either is known only at run time. */
function exceeds(field: Field, left: Bound | undefined, right: Bound | undefined): boolean {
  if (left === undefined || right === undefined) return false;
  if (!isCounted(field) && !isNumeric(field)) return left > right;
  const [a, b] = [Decimal.parse(String(left)), Decimal.parse(String(right))];
  return a !== undefined && b !== undefined && a.compare(b) > 0;
}

export function checkBounds({ reporter }: Context, field: Field, span: Span): void {
  const [min, max] = [literalOf(field.min?.root), literalOf(field.max?.root)];
  if (exceeds(field, min, max)) {
    const message = `\`min\` is above \`max\` (${field.max?.source}), so no value fits.`;
    reporter.error(span, 'invalid-value', message);
  } else if (isCounted(field) && (exceeds(field, 0, min) || exceeds(field, 0, max))) {
    reporter.error(span, 'invalid-value', 'A length or a count cannot be negative.');
  }
}

/** Reports a literal that its field would refuse on every write. */
export function checkFits(context: Context, field: Field, node: Node, span: Span): void {
  if (field.fields) warnOfMissingCells(context, field.fields, node, span);
  if (node.kind !== 'literal') return;
  const why = whyRefused(field, node.value, node.constant === undefined);
  if (why) context.reporter.error(span, 'invalid-value', `${quote(field.name)} ${why}.`);
}

function whyRefused(field: Field, value: Bound | null, isWritten: boolean): string | undefined {
  if (value === null || value === '') {
    const isNeeded = field.required && !field.when && !isFlag(field);
    return isNeeded ? 'is required, and cannot be empty' : undefined;
  }
  const text = String(value);
  const size = isCounted(field) ? [...text].length : value;
  if (exceeds(field, size, literalOf(field.max?.root))) return `has \`max: ${field.max?.source}\``;
  if (exceeds(field, literalOf(field.min?.root), size)) return `has \`min: ${field.min?.source}\``;
  const { scale = 0, pattern } = field;
  if (isWritten && isNumeric(field) && !Decimal.parse(text)?.fits(scale)) {
    return `holds ${scale} decimal places, and ${STORED_DIGITS} digits in all`;
  }
  if (pattern && !patternFault(pattern) && !matchesWhole(text, pattern)) {
    return `must match ${quote(pattern)}`;
  }
  return undefined;
}

/** Rows that are copied from other lines are matched by name, so those must have each required cell. */
function warnOfMissingCells(context: Context, cells: Field[], rows: Node, span: Span): void {
  const item = itemType(rows.type);
  if (item.kind !== 'line' && item.kind !== 'object') return;
  const given = membersOf(item, context.entities);
  const missing = cells.filter((cell) => mustBeGiven(cell) && !findNamed(given, cell.name));
  if (missing.length === 0) return;
  context.reporter.warning(
    span,
    'unfillable-rows',
    `These rows have no ${missing.map(({ name }) => quote(name)).join(', ')}, which each row requires, so they are always refused.`,
    'Rows are copied by field name. To say what goes where, write `{ each: LIST, values: { … } }`.',
  );
}
