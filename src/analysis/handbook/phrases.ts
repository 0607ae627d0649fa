import { evaluateConstant } from '../../core/expression/evaluate.ts';
import { childrenOf, descendants, isVariable, type Node } from '../../core/expression/tree.ts';
import { fieldOf } from '../../core/expression/types.ts';
import type { Field } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import { nameInWords } from '../../core/model/names.ts';
import { displayText } from '../../core/values/format.ts';
import { own } from '../../core/values/value.ts';
import { type Book, constantNameOf, fill } from './book.ts';
import { FUNCTION_WORDINGS } from './function-wordings.ts';

// Values in words. Conditions are in clauses.ts, which hands itself in as `Scope.clause`.

type Of<Kind extends Node['kind']> = Extract<Node, { kind: Kind }>;

export interface Scope {
  book: Book;
  /** Whether `user` is whoever reads this. */
  addressed: boolean;
  /** The fields of `input`, for their labels. */
  input: Field[];
  /** What the variables of list functions are called. */
  names: Record<string, string>;
  clause(node: Node, scope: Scope): string;
}

const UNITS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000, millisecond: 1 };

export function amountInWords({ words }: Book, count: number, unit: string): string {
  const options = { style: 'unit', unit, unitDisplay: 'long' } as const;
  return new Intl.NumberFormat(words.language, options).format(count);
}

/** In one unit, since 40 hours of working time are not a day and 16 hours. */
export function durationInWords(book: Book, milliseconds: number): string {
  const units = milliseconds === 0 ? [] : Object.entries(UNITS);
  const [unit, length] = units.find(([, each]) => milliseconds % each === 0) ?? ['second', 1];
  return amountInWords(book, milliseconds / length, unit);
}

export function literalInWords(book: Book, node: Node): string {
  const words = book.words.expressions;
  if (node.kind === 'list')
    return book.list(node.items.map((item) => literalInWords(book, item))) || words.nothing;
  const value = evaluateConstant(node) ?? null;
  if (value === null) return words.nothing;
  if (typeof value === 'boolean') return value ? words.yes : words.no;
  if (typeof value === 'number') return durationInWords(book, value);
  const text = displayText(value, node.type, book.model.purpose);
  return node.type.kind === 'text' ? words.quote(text) : text;
}

/** The node itself, or in place of an editable constant its value. */
export function withConstantValue({ model }: Book, node: Node): Node {
  const constant =
    node.kind === 'variable' && node.editable && findNamed(model.constants, node.name);
  return constant ? { ...constant.value.root, type: node.type } : node;
}

function literal(node: Of<'literal' | 'variable'>, { book }: Scope): string {
  const value = literalInWords(book, withConstantValue(book, node));
  const constant = findNamed(book.model.constants, constantNameOf(node) ?? '');
  if (!constant) return value;
  const words = book.words.expressions;
  return book.knowsConstant(constant.name)
    ? words.constant(value, constant.label)
    : words.field(constant.label);
}

function variable({ name, type }: Of<'variable'>, { book, addressed, names }: Scope): string {
  const words = book.words.expressions;
  if (name === 'user') return addressed ? words.you : words.actor;
  if (name === 'record' && type.kind === 'record')
    return words.record(
      book.entity(type.entity).label,
      type.entity === 'User' || Object.keys(names).length > 0,
    );
  return own(names, name) ?? own<string>(words.variables, name) ?? name;
}

export function labelOf({ target, name }: Of<'member'>, { book, input }: Scope): string {
  const owner = target.type;
  const field =
    'entity' in owner ? fieldOf(book.model.entities, owner, name) : findNamed(input, name);
  return field ? book.labelOf(field) : nameInWords(name);
}

function member(node: Of<'member'>, scope: Scope): string {
  const words = scope.book.words.expressions;
  const label = words.asNoun(labelOf(node, scope));
  // Beside the fields of an item, the record's own must say whose they are.
  const isAlone = Object.keys(scope.names).length === 0;
  if (isAlone && isVariable(node.target, 'record')) return words.field(label);
  if (
    isVariable(node.target, 'params') &&
    node.target.type.kind === 'object' &&
    node.type.kind === 'record'
  )
    return words.inAddress(scope.book.entity(node.type.entity).label);
  if (isVariable(node.target, 'before')) return words.previous(label);
  if (isVariable(node.target, 'input')) return words.entered(label);
  const owner = phrase(node.target, scope);
  if (owner === words.you) return words.yours(label);
  return owner === words.it ? words.its(label) : words.of(owner, label);
}

/** How tightly a phrase holds together. A looser one needs brackets within a tighter one. */
export const TIGHTNESS = { clause: 0, phrase: 1, sum: 2, product: 3, name: 4 };

function tightnessOf(node: Node): number {
  const wording = node.kind === 'call' && FUNCTION_WORDINGS[node.name];
  if (wording && 'operator' in wording)
    return '×÷'.includes(wording.operator) ? TIGHTNESS.product : TIGHTNESS.sum;
  const children = childrenOf(node);
  if (node.kind === 'aggregate')
    return node.list.kind === 'iterate' ? TIGHTNESS.clause : TIGHTNESS.name;
  if (node.kind === 'distinct' || node.kind === 'flatten') return TIGHTNESS.phrase;
  if (node.kind === 'row' || children.length < 2 || isConversion(node)) return TIGHTNESS.name;
  const isPhrase = node.kind === 'list' || (node.kind === 'call' && node.type.kind !== 'boolean');
  return isPhrase ? TIGHTNESS.phrase : TIGHTNESS.clause;
}

/** It turns a value into text, which a reader need not hear of. */
function isConversion(node: Node): boolean {
  if (node.kind !== 'call') return false;
  const [, second] = node.args;
  return (
    'unsaid' in FUNCTION_WORDINGS[node.name] ||
    (node.name === 'concat' && second?.kind === 'literal' && second.value === '')
  );
}

export function operand(node: Node, scope: Scope, least = TIGHTNESS.name): string {
  return tightnessOf(node) >= least ? phrase(node, scope) : `(${phrase(node, scope)})`;
}

function dayOfYear({ args: [year, month, day] }: Of<'call'>, scope: Scope): string | undefined {
  if (!year || month?.kind !== 'literal' || day?.kind !== 'literal') return undefined;
  const { language, expressions } = scope.book.words;
  // A leap year has every day.
  const date = new Date(Date.UTC(2024, Number(month.value) - 1, Number(day.value)));
  if (date.getUTCDate() !== Number(day.value) || date.getUTCFullYear() !== 2024) return undefined;
  const named = date.toLocaleDateString(language, {
    day: 'numeric',
    month: 'long',
    timeZone: 'UTC',
  });
  return fill(expressions.lists.dayOf, named, operand(year, scope));
}

function call(node: Of<'call'>, scope: Scope): string {
  const words = scope.book.words.expressions;
  const [first, second = first] = node.args as [Node, Node?];
  const wording = FUNCTION_WORDINGS[node.name];
  if ('test' in wording) return scope.clause(node, scope);
  if ('operator' in wording) {
    const level = tightnessOf(node);
    return `${operand(first, scope, level)} ${wording.operator} ${operand(second, scope, level + 1)}`;
  }
  if ('shift' in wording) {
    const amount = operand(second, scope);
    const isBack = second.kind === 'literal' && amount.startsWith('-');
    return words.shift(
      operand(first, scope),
      isBack ? amount.slice(1) : amount,
      wording.shift,
      isBack,
    );
  }
  if ('prefix' in wording) return `${wording.prefix}${operand(first, scope)}`;
  if ('unsaid' in wording || isConversion(node)) return operand(first, scope);
  const day = node.name === 'makeDate' ? dayOfYear(node, scope) : undefined;
  return (
    day ?? fill(words.functions[wording.phrase], ...node.args.map((arg) => operand(arg, scope)))
  );
}

/**
 * Names the item of a list function. It is "it", unless a nested list function would make that
 * ambiguous.
 */
export function overItems(node: Of<'iterate'>, scope: Scope, listed?: string) {
  const words = scope.book.words.expressions;
  const isOuter = [...descendants(node.body)].some(({ kind }) => kind === 'iterate');
  const name = isOuter ? words.entry(Object.keys(scope.names).length + 1) : words.it;
  const list = listed ?? operand(node.list, scope);
  return {
    list: isOuter ? `${list} (${name})` : list,
    inner: { ...scope, names: { ...scope.names, [node.variable]: name } },
  };
}

function iteration(node: Of<'iterate'>, scope: Scope): string {
  const { list, inner } = overItems(node, scope);
  if (node.operation === 'exists' || node.operation === 'all') return scope.clause(node, scope);
  if (node.body.kind === 'row')
    return fill(scope.book.words.expressions.lists.rows, list, phrase(node.body, inner));
  const isTest = node.operation === 'filter' || node.operation === 'find';
  const body = isTest ? scope.clause(node.body, inner) : operand(node.body, inner);
  return fill(scope.book.words.expressions.lists[node.operation], list, body);
}

function aggregate({ operation, list }: Of<'aggregate'>, scope: Scope): string {
  const words = scope.book.words.expressions;
  if (operation === 'size') return words.count(phrase(list, scope));
  if (list.kind !== 'iterate' || list.operation !== 'map')
    return fill(words.lists[operation], phrase(list, scope));
  const items = overItems(list, scope, phrase(list.list, scope));
  return fill(
    words.lists.over,
    fill(words.lists[operation], operand(list.body, items.inner)),
    items.list,
  );
}

export function phrase(node: Node, scope: Scope): string {
  const { book } = scope;
  const words = book.words.expressions;
  const operands = () => childrenOf(node).map((child) => operand(child, scope));
  if (!book.canDescribe(node)) return words.hiddenValue;
  switch (node.kind) {
    case 'literal':
      return literal(node, scope);
    case 'list':
      return book.list(operands()) || words.nothing;
    case 'variable':
      return node.editable ? literal(node, scope) : variable(node, scope);
    case 'entity':
      return words.every(book.entity(node.name).plural);
    case 'member':
      return member(node, scope);
    case 'call':
      return call(node, scope);
    case 'iterate':
      return iteration(node, scope);
    case 'aggregate':
      return aggregate(node, scope);
    case 'conditional': {
      const branches = [node.ifTrue, node.ifFalse].map((branch) =>
        operand(branch, scope, TIGHTNESS.phrase),
      );
      return fill(words.lists.conditional, scope.clause(node.condition, scope), ...branches);
    }
    case 'coalesce':
    case 'append':
    case 'distinct':
    case 'flatten':
    case 'join':
    case 'link':
      return fill(words.lists[node.kind], ...operands());
    case 'closure': {
      const field = node.body.kind === 'member' ? words.quote(labelOf(node.body, scope)) : '';
      return fill(words.lists.closure, operand(node.start, scope), field);
    }
    case 'cast':
      return phrase(node.operand, scope);
    case 'row':
      return `(${node.members.map(({ name, value }) => `${nameInWords(name)}: ${phrase(value, scope)}`).join('; ')})`;
    case 'not':
    case 'isNull':
    case 'and':
    case 'or':
    case 'same':
    case 'compare':
    case 'in':
    case 'can':
      return scope.clause(node, scope);
  }
}
