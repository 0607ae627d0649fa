import { constantExpression, parseLiteral } from '../../core/expression/literals.ts';
import type { Type } from '../../core/expression/tree.ts';
import { BOOLEAN, DATE, DATETIME, DURATION, INTEGER, TEXT } from '../../core/expression/types.ts';
import { traitsOf } from '../../core/fields/traits.ts';
import { type Constant, DEFAULT_LIMITS, type Limits } from '../../core/model/model.ts';
import { nameInWords } from '../../core/model/names.ts';
import { Decimal } from '../../core/values/decimal.ts';
import type { constant } from '../keys/constants.ts';
import { quote } from '../reporter.ts';
import { booleanOf, isNull, type Scalar, type YamlNode } from '../yaml/node.ts';
import type { NamedDraft, ValueOf } from '../yaml/shape.ts';
import { type Context, namedFrom } from './context.ts';
import { withEditors } from './editable-constants.ts';
import { FAULTY } from './expressions.ts';
import { isExpression, valueFrom } from './values.ts';

type ConstantDraft = ValueOf<typeof constant>;

const MAX_LIMIT = 1_000_000_000;

/** Puts the author's constants and the built-in ones in scope. */
export function buildConstants(
  context: Context,
  drafts: NamedDraft<ConstantDraft>[],
): { constants: Constant[]; limits: Limits } {
  const limits = { ...DEFAULT_LIMITS };
  const constants = drafts.flatMap(({ name, draft }) => {
    const built = draft?.value && buildConstant(context, name, draft, draft.value);
    if (!built) return context.reporter.suppressUsesOf(name.value) ?? [];
    if (Object.hasOwn(limits, built.name)) {
      limits[built.name as keyof Limits] = limitOf(context, built, draft.value ?? name);
    }
    return [built];
  });
  const builtIn = Object.entries(limits)
    .filter(([name]) => !constants.some((own) => own.name === name))
    .map(([name, limit]) => {
      const value = constantExpression(INTEGER, String(limit));
      return { name, label: nameInWords(name), type: INTEGER, value };
    });
  context.constants = [...constants, ...builtIn];
  return { constants, limits };
}

function buildConstant(context: Context, name: Scalar, draft: ConstantDraft, node: YamlNode) {
  if (draft.keys.type && !draft.type) return undefined;
  const items = node.kind === 'sequence' ? node.items : [node];
  const odd = items.find((item) => item.kind !== 'scalar' || isNull(item) || isExpression(item));
  if (odd) {
    if (odd.kind === 'faulty') return undefined;
    const message = 'A constant is a literal, or a list of literals.';
    const help = 'It cannot be empty, a map or an expression.';
    return context.reporter.error(
      isNull(odd) ? name.span : odd.span,
      'invalid-value',
      message,
      help,
    );
  }
  const isWhole = draft.type && traitsOf({ type: draft.type }).isWhole;
  const fraction = isWhole && (items as Scalar[]).find(isFraction);
  if (fraction)
    return context.reporter.error(
      fraction.span,
      'invalid-value',
      'An integer has no decimal places.',
    );
  const item = itemType(items as Scalar[], draft.type);
  const type: Type = node.kind === 'sequence' ? { kind: 'list', item } : item;
  const value = valueFrom({ context, variables: {} }, node, type);
  if (value === FAULTY) return undefined;
  return withEditors(context, { ...namedFrom(name, draft), type, value }, draft);
}

function itemType(items: Scalar[], declared: ConstantDraft['type']): Type {
  const scale = items.reduce((most, { value }) => Math.max(most, placesOf(value)), 0);
  if (declared) return traitsOf({ type: declared }).constantType?.(scale) ?? TEXT;
  const [first, ...others] = items.map(typeOfLiteral);
  if (!first || others.some(({ kind }) => kind !== first.kind)) return TEXT;
  return first.kind === 'number' ? { kind: 'number', scale } : first;
}

function isFraction({ value }: Scalar): boolean {
  return (Decimal.parse(value)?.places ?? 0) > 0;
}

function placesOf(written: string): number {
  return Decimal.parse(written)?.scale ?? 0;
}

/** What an unquoted scalar looks like. Digits after a leading zero are a code, and stay text. */
export function typeOfLiteral(scalar: Scalar): Type {
  if (scalar.style !== 'plain') return TEXT;
  if (booleanOf(scalar) !== undefined) return BOOLEAN;
  if (/^-?((0|[1-9]\d*)(\.\d+)?|\.\d+)$/.test(scalar.value)) {
    return { kind: 'number', scale: placesOf(scalar.value) };
  }
  return [DATE, DATETIME, DURATION].find((type) => parseLiteral(type, scalar.value)) ?? TEXT;
}

function limitOf({ reporter }: Context, { name, value: { root } }: Constant, node: YamlNode) {
  const least = name.endsWith('_PER_MINUTE') ? 0 : 1;
  const limit = root.kind === 'literal' && root.type.kind === 'number' ? Number(root.value) : -1;
  if (Number.isInteger(limit) && limit >= least && limit <= MAX_LIMIT) return limit;
  const message = `${quote(name)} takes a whole number from ${least} to ${MAX_LIMIT}.`;
  reporter.error(node.span, 'invalid-value', message);
  return least;
}
