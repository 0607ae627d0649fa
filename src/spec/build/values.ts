import { type Origin, withoutCurrency } from '../../core/expression/currency-paths.ts';
import { literal, parseLiteral } from '../../core/expression/literals.ts';
import type { Expression, Node, Type } from '../../core/expression/tree.ts';
import { describeType, itemType, typeOfField } from '../../core/expression/types.ts';
import { mustBeGiven } from '../../core/fields/needed.ts';
import type { Field } from '../../core/model/entity.ts';
import type { Assignment } from '../../core/model/lifecycle.ts';
import { findNamed } from '../../core/model/model.ts';
import { suggestion } from '../../core/suggest.ts';
import { quote, type Span } from '../reporter.ts';
import { isNull, type Scalar, type YamlNode } from '../yaml/node.ts';
import type { NamedDraft } from '../yaml/shape.ts';
import { checkFits } from './bounds.ts';
import { resolve, type Scope } from './context.ts';
import { itemsFrom, repetitionIn } from './each.ts';
import { expressionWithin, FAULTY } from './expressions.ts';
import { whyNotWritable } from './field-kinds.ts';
import { startsWithName, warnIfMeantAsExpression } from './taken-as-text.ts';
import { checkWrittenAmounts, type WrittenValue } from './written-amounts.ts';

export function isExpression(node: YamlNode): boolean {
  return node.kind === 'scalar' && node.value.startsWith('=');
}

export function expressionAfterEquals(scope: Scope, scalar: Scalar, expected?: Type): Expression {
  return expressionWithin(scope, scalar, [1, scalar.value.length], expected);
}

/** A literal, or an expression if it starts with `=`. `rows` are the fields of a lines value. */
export function valueFrom(
  scope: Scope,
  node: YamlNode,
  type: Type,
  rows: Field[] = [],
): Expression {
  if (node.kind === 'faulty') return FAULTY;
  if (node.kind === 'scalar' && isExpression(node)) return expressionAfterEquals(scope, node, type);
  if (type.kind === 'list') {
    const nodes = node.kind === 'sequence' ? node.items : isNull(node) ? [] : [node];
    const repeated = nodes.map((item) => repeatedRows(scope, item, type, rows));
    const items = nodes.map(
      (item, at) =>
        repeated[at] ??
        (isNull(item) ? mismatch(scope, item, type.item) : valueFrom(scope, item, type.item, rows)),
    );
    if (items.includes(FAULTY)) return FAULTY;
    if (!repeated.some(Boolean)) return listOf(items, type);
    return items.map((item, at) => repeated[at] ?? listOf([item], type)).reduce(appended);
  }
  if (isNull(node)) return { source: 'null', root: literal(type, null) };
  if (node.kind === 'mapping' && type.kind === 'line') {
    const drafts = node.entries.map(({ key, value }) => ({ name: key, draft: value }));
    const owner = {
      name: `A row of ${type.field}`,
      entity: type.entity,
      fields: rows,
      isRow: true,
    };
    return rowOf(assignmentsFrom(scope, drafts, owner, node.span), type);
  }
  if (node.kind !== 'scalar') return mismatch(scope, node, type);
  const root = parseLiteral(type, node.value);
  const options = type.kind === 'text' ? type.options : undefined;
  const isOption = options?.some(({ value }) => value === node.value) ?? true;
  if (!root || !isOption) return mismatch(scope, node, type);
  if (type.kind === 'text' && !options) warnIfMeantAsExpression(scope, node);
  return literalExpression(root, node.value);
}

/** `{ each, values }` as a list of rows. Where the author has a cell named `each`, it is one row. */
function repeatedRows(
  outer: Scope,
  node: YamlNode,
  type: Type,
  cells: Field[],
): Expression | undefined {
  const repetition = repetitionIn(node);
  if (!repetition || cells.length === 0 || findNamed(cells, 'each')) return undefined;
  const items = itemsFrom(outer, repetition.each);
  const row = items && valueFrom(items.scope, repetition.values, itemType(type), cells);
  if (!row || row === FAULTY) return FAULTY;
  const { list } = items;
  return {
    source: `{ each: ${list.source}, values: ${row.source} }`,
    root: {
      kind: 'iterate',
      type,
      operation: 'map',
      list: list.root,
      variable: 'item',
      body: row.root,
    },
  };
}

function appended(left: Expression, right: Expression): Expression {
  return {
    source: `${left.source} + ${right.source}`,
    root: { kind: 'append', type: left.root.type, left: left.root, right: right.root },
  };
}

export function literalExpression(root: Node, written: string): Expression {
  const isBare = root.type.kind === 'number' || root.type.kind === 'boolean';
  return { source: isBare ? written : JSON.stringify(written), root };
}

export function listOf(items: Expression[], type: Type): Expression {
  return {
    source: `[${items.map((item) => item.source).join(', ')}]`,
    root: { kind: 'list', type, items: items.map((item) => item.root) },
  };
}

function rowOf(cells: Assignment[], type: Type): Expression {
  const members = cells.map(({ field, value }) => ({ name: field, value: value.root }));
  return {
    source: `{ ${cells.map(({ field, value }) => `${field}: ${value.source}`).join(', ')} }`,
    root: { kind: 'row', type, members },
  };
}

const EXAMPLES: Partial<Record<Type['kind'], string>> = {
  number: 'Write digits with a point and no separators, as in 1250.50.',
  boolean: 'Write `true` or `false`.',
  date: 'Write it as in 2027-01-31.',
  datetime: 'Write it with its zone, as in 2027-01-31T09:00:00Z.',
  time: 'Write it as in 09:30.',
  duration: 'Write a number and one of ms, s, m, h, d, as in 3d.',
  text: 'Put it in quotes.',
};

function mismatch(scope: Scope, node: YamlNode, type: Type): Expression {
  const text = node.kind === 'scalar' ? node.value : undefined;
  const options = type.kind === 'text' ? type.options?.map(({ value }) => value) : undefined;
  let help = EXAMPLES[type.kind] ?? 'Write `=` and an expression.';
  if (text && options) help = suggestion(text, options) ?? help;
  if (text && startsWithName(scope, text)) help = `For an expression, write ${quote(`=${text}`)}.`;
  const found = text === undefined ? `a ${node.kind === 'sequence' ? 'list' : 'map'}` : quote(text);
  const expected = options ? 'one of the options' : describeType(type);
  const message = `Expected ${expected}, but this is ${found}.`;
  scope.context.reporter.error(
    node.span,
    options ? 'unknown-option' : 'invalid-literal',
    message,
    help,
  );
  return FAULTY;
}

/** A value that is to be stored in `field`. A currency that depends on other values is not checked. */
export function fieldValueFrom(scope: Scope, node: YamlNode, field: Field, entity: string) {
  const type = typeOfField(field, entity);
  const value = valueFrom(
    scope,
    node,
    field.currencyPath ? withoutCurrency(type) : type,
    field.fields,
  );
  if (value !== FAULTY) checkFits(scope.context, field, value.root, node.span);
  return value;
}

/** What values are written to: an entity, a row or a transition's input. */
export interface AssignmentTarget {
  name: string;
  entity: string;
  fields: readonly Field[];
  isInput?: boolean;
  isRow?: boolean;
  /** The record that is written, if it is not `record`. */
  on?: Origin;
}

/**
 * Pass `reportMissingAt` if the values make something new, so that all required fields must be
 * among them.
 */
export function assignmentsFrom(
  scope: Scope,
  drafts: NamedDraft<YamlNode>[],
  { name: owner, entity, fields, isInput, isRow, on }: AssignmentTarget,
  reportMissingAt?: Span,
): Assignment[] {
  const { context } = scope;
  let allKnown = true;
  const written: WrittenValue[] = [];
  const assignments = drafts.flatMap(({ name, draft }) => {
    const field = resolve(context, name, fields, isInput ? 'input' : 'field', owner);
    allKnown &&= field !== undefined;
    const why = field && whyNotWritable(field);
    if (why) context.reporter.error(name.span, 'unsuitable-field', `${quote(name.value)} ${why}.`);
    if (!field || why) return [];
    const node =
      draft && draft.span.start === draft.span.end ? { ...draft, span: name.span } : draft;
    const value = node ? fieldValueFrom(scope, node, field, entity) : FAULTY;
    written.push({ field, value: value.root, span: (node ?? name).span });
    return [{ field: field.name, value }];
  });
  // A row is checked with the record that it is written to.
  if (!isRow) checkWrittenAmounts(scope, written, { on, isInput });
  const missing = fields.filter(
    (field) => mustBeGiven(field) && !assignments.some((given) => given.field === field.name),
  );
  if (reportMissingAt && allKnown && missing.length > 0) {
    const message = `${owner} requires ${missing.map(({ name }) => quote(name)).join(', ')}.`;
    context.reporter.error(
      reportMissingAt,
      'missing-value',
      message,
      'Give a value here, or a `default`.',
    );
  }
  return assignments;
}
