import type { ASTNode } from '@marcbachmann/cel-js';
import { isEditableConstant } from '../model/editable-constants.ts';
import type { Entity } from '../model/entity.ts';
import { type Constant, findNamed } from '../model/model.ts';
import { ACTIONS } from '../model/names.ts';
import { closest, suggestion } from '../suggest.ts';
import { Decimal } from '../values/decimal.ts';
import { isStorable } from '../values/text.ts';
import { assign } from './coerce.ts';
import { asReadFrom, type Origins, originOf, withItem } from './currency-paths.ts';
import { literal, parseLiteral } from './literals.ts';
import { namedRecord } from './named-record.ts';
import { applyFunction } from './overloads.ts';
import { Mistake, type Problem } from './problem.ts';
import { type LinkScope, secretLink } from './secret-link.ts';
import * as structures from './structures.ts';
import {
  type Aggregate,
  type Comparison,
  type Iteration,
  mentions,
  type Node,
  type Type,
} from './tree.ts';
import {
  BOOLEAN,
  DYNAMIC,
  describeType,
  listOf,
  membersOf,
  NULL,
  recordType,
  TEXT,
} from './types.ts';

type Scope = ReadonlyMap<string, Type>;
type Span = { start: number; end: number };

const ITERATIONS = ['exists', 'all', 'filter', 'map', 'find', 'sortBy'];
const AGGREGATES = ['size', 'first', 'sum', 'min', 'max'];
const COMPARISONS = ['==', '!=', '<', '<=', '>', '>='];
const POSITIONAL = [
  'record',
  'before',
  'user',
  'input',
  'now',
  'today',
  'line',
  'item',
  'target',
  'response',
  'env',
];
const DEEPEST = 48;
const LONGEST_NUMBER = 60;

/** Stands for a part whose mistake is already reported. */
const REPORTED = Symbol('reported');

/** Turns the parser's tree into a typed one, and collects every problem on the way. */
export class Checker {
  readonly problems: Problem[] = [];
  /** Where the list variables now in scope come from. */
  private origins?: Origins;

  constructor(
    private readonly source: string,
    private readonly known: {
      entities: readonly Entity[];
      constants: readonly Constant[];
      viewer?: boolean;
      namesRecords?: boolean;
      origins?: Origins;
      links?: LinkScope;
    },
  ) {
    this.origins = known.origins;
  }

  attempt(at: Span, build: () => Node): Node | undefined {
    try {
      return build();
    } catch (error) {
      if (error instanceof Mistake) this.report('error', error, error.span ?? at);
      else if (error !== REPORTED) throw error;
      return undefined;
    }
  }

  check(syntax: ASTNode, scope: Scope, depth: number): Node | undefined {
    return this.attempt(syntax, () => this.build(syntax, scope, depth));
  }

  private report(
    severity: Problem['severity'],
    { code, message, help }: Mistake,
    { start, end }: Span,
  ): void {
    const isRepeat =
      code === 'expression-too-large' && this.problems.some((problem) => problem.code === code);
    if (!isRepeat)
      this.problems.push({ severity, code, message, ...(help && { help }), start, end });
  }

  private checkAll<const Parts extends readonly ASTNode[]>(
    parts: Parts,
    scope: Scope,
    depth: number,
    wanted?: Type,
  ) {
    const nodes = parts.map((part) => {
      const node = this.check(part, scope, depth);
      return node && wanted ? this.attempt(part, () => assign(node, wanted)) : node;
    });
    if (nodes.includes(undefined)) throw REPORTED;
    return nodes as { -readonly [At in keyof Parts]: Node };
  }

  private build(syntax: ASTNode, scope: Scope, depth: number): Node {
    if (depth > DEEPEST)
      throw new Mistake('expression-too-large', 'This expression is nested too deeply.');
    const all = <const Parts extends readonly ASTNode[]>(parts: Parts, wanted?: Type) =>
      this.checkAll(parts, scope, depth + 1, wanted);
    switch (syntax.op) {
      case 'value':
        return this.value(syntax.args, syntax);
      case 'id':
        return this.name(syntax.args, scope);
      case '.':
        return this.member(all([syntax.args[0]])[0], syntax.args[1], {
          start: syntax.pos,
          end: syntax.end,
        });
      case 'list':
        return structures.listLiteral(all(syntax.args));
      case '!_':
        return { kind: 'not', type: BOOLEAN, operand: all([syntax.args], BOOLEAN)[0] };
      case '-_':
        return applyFunction('-', all([syntax.args]));
      case '&&':
      case '||': {
        // A long chain of conditions is flat for a reader, so it hardly counts as nesting.
        const [left, right] = this.checkAll(syntax.args, scope, depth + 0.2, BOOLEAN);
        return { kind: syntax.op === '&&' ? 'and' : 'or', type: BOOLEAN, left, right };
      }
      case '?:': {
        const [test, ...branches] = syntax.args;
        const condition = this.attempt(test, () => all([test], BOOLEAN)[0]);
        const [ifTrue, ifFalse] = all(branches);
        if (!condition) throw REPORTED;
        return structures.conditional(condition, ifTrue, ifFalse);
      }
      case 'call':
        return (
          this.recordById(...syntax.args) ??
          this.call(syntax.args[0], syntax.args[1], scope, depth + 1, syntax)
        );
      case 'rcall':
        return this.call(
          syntax.args[0],
          [syntax.args[1], ...syntax.args[2]],
          scope,
          depth + 1,
          syntax,
        );
      case '[]':
        throw new Mistake(
          'unsupported-syntax',
          'Lists have no index.',
          'Use `first()` or `find(x, ...)`.',
        );
      case 'map':
      case '.?':
      case '[?]':
        throw new Mistake(
          'unsupported-syntax',
          'Maps and optional access are not part of the language.',
        );
      default:
        return this.binary(syntax.op, syntax, all(syntax.args));
    }
  }

  private recordById(name: string, [id, ...more]: ASTNode[]): Node | undefined {
    if (!this.known.namesRecords || !findNamed(this.known.entities, name)) return undefined;
    if (id?.op === 'value' && typeof id.args === 'string' && isStorable(id.args) && !more[0])
      return namedRecord(name, id.args);
    throw new Mistake('wrong-arguments', `\`${name}( )\` takes the id of a record, in quotes.`);
  }

  private binary(operator: string, syntax: ASTNode, [left, right]: [Node, Node]): Node {
    if (operator === '+' && left.type.kind === 'list') return structures.append(left, right);
    if (operator !== 'in' && !COMPARISONS.includes(operator))
      return applyFunction(operator, [left, right]);
    if (operator === '==' || operator === '!=') this.warnOfEquality(left, right, syntax);
    try {
      if (operator === 'in') return structures.membership(left, right);
      return structures.comparison(operator as Comparison, left, right);
    } catch (error) {
      if (
        !(error instanceof Mistake) ||
        !['unknown-option', 'invalid-literal'].includes(error.code)
      )
        throw error;
      const sides = syntax.args as [ASTNode, ASTNode];
      const isWrittenOut = right.kind === 'literal' || right.kind === 'list';
      throw new Mistake(error.code, error.message, error.help, sides[isWrittenOut ? 1 : 0]);
    }
  }

  private warnOfEquality(left: Node, right: Node, at: Span): void {
    const spansWrite = (old: Node, fresh: Node) =>
      old.kind === 'member' &&
      fresh.kind === 'member' &&
      mentions(old, 'before') &&
      mentions(fresh, 'record');
    if (spansWrite(left, right) || spansWrite(right, left)) {
      const message =
        'Two empty values are not equal, so this takes an empty field for a changed one.';
      this.report(
        'warning',
        new Mistake('before-equality', message, 'Use `same(a, b)` or `!same(a, b)`.'),
        at,
      );
    }
    if (left.kind === 'member' && right.kind === 'literal' && right.value === '') {
      const message = "Empty text is stored as null, so no field equals ''.";
      this.report(
        'warning',
        new Mistake('empty-text-equality', message, 'Compare with `null`.'),
        at,
      );
    }
  }

  private value(value: unknown, at: Span): Node {
    if (value === null) return literal(NULL, null);
    if (typeof value === 'boolean') return literal(BOOLEAN, value);
    if (typeof value === 'string') {
      const text = parseLiteral(TEXT, value);
      if (text) return text;
      throw new Mistake('invalid-literal', 'Text cannot hold NUL or half of a character.');
    }
    // The parser's own value may be a double, so the digits come from the source.
    const number = Decimal.parse(this.source.slice(at.start, at.end));
    if (!number || number.toString(number.scale).length > LONGEST_NUMBER) {
      throw new Mistake(
        'invalid-literal',
        `Write a number in at most ${LONGEST_NUMBER} decimal digits.`,
      );
    }
    return literal({ kind: 'number', scale: number.scale }, number.toString());
  }

  private name(name: string, scope: Scope): Node {
    const type = scope.get(name);
    if (type) return { kind: 'variable', type, name };
    const { constants, entities } = this.known;
    const constant = findNamed(constants, name);
    if (constant && isEditableConstant(constant))
      return { kind: 'variable', type: constant.type, name, editable: true };
    if (constant) {
      const node = { ...constant.value.root, type: constant.type };
      return node.kind === 'literal' ? { ...node, constant: name } : node;
    }
    if (findNamed(entities, name)) return { kind: 'entity', type: listOf(recordType(name)), name };
    if (POSITIONAL.includes(name)) {
      const available = [...scope.keys(), 'constants'].join(', ');
      throw new Mistake(
        'not-in-scope',
        `\`${name}\` is not available here.`,
        `In scope: ${available}.`,
      );
    }
    const owner = ['line', 'record', 'input'].find((variable) =>
      findNamed(membersOf(scope.get(variable) ?? NULL, entities), name),
    );
    const names = [...scope.keys(), ...[...constants, ...entities].map((item) => item.name)];
    const likely = owner ? `${owner}.${name}` : closest(name, names);
    const hints = [
      likely && `Did you mean \`${likely}\`?`,
      /^[A-Z][A-Z\d_]+$/.test(name) &&
        `To declare a constant, add \`${name}: VALUE\` under \`constants\`.`,
      !likely && `If it is text, quote it: '${name}'.`,
    ];
    const help = hints.filter(Boolean).join(' ');
    throw new Mistake('unknown-name', `\`${name}\` is not defined.`, help);
  }

  private member(target: Node, name: string, at: Span): Node {
    if (target.type.kind === 'dynamic') return { kind: 'member', type: DYNAMIC, target, name };
    const members = membersOf(target.type, this.known.entities);
    const found = findNamed(members, name);
    if (found) {
      const holder = () => originOf(this.known.entities, target, this.origins);
      return { kind: 'member', type: asReadFrom(found.type, target.type, holder), target, name };
    }
    const isFunction = target.type.kind === 'list' && AGGREGATES.includes(name);
    const forLists = isFunction ? `Did you mean \`${name}()\`?` : `Use \`.map(x, x.${name})\`.`;
    const names = members.map((member) => member.name);
    let help = target.type.kind === 'list' ? forLists : suggestion(name, names);
    if (name === 'length' && ['list', 'text'].includes(target.type.kind))
      help = 'Did you mean `size()`?';
    throw new Mistake(
      'unknown-field',
      `There is no field \`${name}\` in ${describeType(target.type)}.`,
      help,
      at,
    );
  }

  private call(name: string, parts: ASTNode[], scope: Scope, depth: number, at: Span): Node {
    if (ITERATIONS.includes(name)) return this.iteration(name as Iteration, parts, scope, depth);
    if (name === 'closure')
      return structures.closure(
        ...this.binding(name, parts, scope, depth, structures.startOfClosure),
      );
    if (name === 'flatten') return this.flattening(parts, scope, depth);
    // A misspelt list function would be blamed on the name that it was meant to bind.
    const binder = parts.length === 3 && parts[1]?.op === 'id' && !scope.has(parts[1].args);
    const meant = binder && closest(name, [...ITERATIONS, 'closure']);
    if (meant) throw this.unknownFunction(name, `Did you mean \`${meant}\`?`, at);
    const args = this.checkAll(parts, scope, depth);
    const [first, second] = args;
    if (name === 'can') return this.can(args, scope);
    if (first && args.length === 1) {
      const isAggregate =
        AGGREGATES.includes(name) && (name !== 'size' || first.type.kind === 'list');
      if (isAggregate) return structures.aggregation(name as Aggregate, first);
      if (name === 'distinct') return structures.distinct(first);
      if (name === 'amount') return structures.plainAmount(first);
      if (name === 'link' && first.type.kind === 'record')
        return { kind: 'link', type: TEXT, record: first };
    }
    if (first && name === 'join' && args.length <= 2)
      return structures.joining(first, second ?? literal(TEXT, ''));
    if (first && second) {
      if (name === 'link' && args.length === 2) return secretLink(first, second, this.known.links);
      if (name === 'same' && args.length === 2) return structures.pair(name, first, second);
      if (name === 'coalesce')
        return args.reduce((left, right) => structures.pair(name, left, right));
      if (name === 'min' || name === 'max')
        return structures.aggregation(name, structures.listLiteral(args));
    }
    try {
      return applyFunction(name, args);
    } catch (error) {
      if (!(error instanceof Mistake) || error.code !== 'unknown-function') throw error;
      throw this.unknownFunction(name, error.help, at);
    }
  }

  private unknownFunction(name: string, help: string | undefined, at: Span): Mistake {
    const start =
      at.start + this.source.slice(at.start, at.end).search(new RegExp(`\\b${name}\\s*\\(`));
    return new Mistake('unknown-function', `There is no function \`${name}\`.`, help, {
      start,
      end: start + name.length,
    });
  }

  private iteration(operation: Iteration, parts: ASTNode[], scope: Scope, depth: number): Node {
    return structures.iteration(operation, ...this.binding(operation, parts, scope, depth));
  }

  /** A list of lists has no other use, so it is only made here. */
  private flattening([lists, ...extra]: ASTNode[], scope: Scope, depth: number): Node {
    if (extra.length === 0 && lists?.op === 'list' && lists.args.length > 0) {
      const parts = this.checkAll(lists.args, scope, depth);
      for (const part of parts) structures.itemsOf(part, 'flatten');
      return parts.reduce(structures.append);
    }
    if (extra.length === 0 && lists?.op === 'rcall' && lists.args[0] === 'map') {
      const parts = [lists.args[1], ...lists.args[2]];
      return structures.flattening(...this.binding('map', parts, scope, depth + 1));
    }
    const message = 'Write `list.map(x, ...).flatten()`, where each x gives a list.';
    throw new Mistake('wrong-arguments', message);
  }

  /** The three parts of `source.operation(variable, body)`. */
  private binding(
    operation: string,
    parts: ASTNode[],
    scope: Scope,
    depth: number,
    typeOfVariable: (source: Node, operation: string) => Type = structures.itemsOf,
  ): [source: Node, variable: string, body: Node] {
    const [source, binder, expression] = parts;
    if (!source || binder?.op !== 'id' || !expression || parts.length > 3) {
      throw new Mistake(
        'wrong-arguments',
        `Write \`${operation === 'closure' ? 'record' : 'list'}.${operation}(x, ...)\`, where x names each item.`,
      );
    }
    const variable = binder.args;
    const constant = findNamed(this.known.constants, variable);
    const isTaken = scope.has(variable) || (constant && isEditableConstant(constant));
    if (isTaken || variable === 'record' || variable === 'user') {
      throw new Mistake(
        'shadowed-name',
        `\`${variable}\` is already in use.`,
        'Choose another name.',
        binder,
      );
    }
    const [list] = this.checkAll([source], scope, depth);
    const inner = new Map(scope).set(variable, typeOfVariable(list, operation));
    const outer = this.origins;
    this.origins = withItem(this.known.entities, outer, variable, list);
    try {
      return [list, variable, this.checkAll([expression], inner, depth)[0]];
    } finally {
      this.origins = outer;
    }
  }

  private can([action, ...extra]: Node[], scope: Scope): Node {
    const type = scope.get('record');
    if (!this.known.viewer || type?.kind !== 'record') {
      throw new Mistake('not-in-scope', '`can` is only available in screens and requests.');
    }
    const transitions = findNamed(this.known.entities, type.entity)?.lifecycle?.transitions ?? [];
    const actions = [...ACTIONS, ...transitions.map((transition) => transition.name)];
    const name = action?.kind === 'literal' && extra.length === 0 ? String(action.value) : '';
    if (!actions.includes(name)) {
      throw new Mistake(
        'unknown-action',
        `\`can\` needs an action of ${type.entity}, in quotes.`,
        suggestion(name, actions),
      );
    }
    return {
      kind: 'can',
      type: BOOLEAN,
      action: name,
      record: { kind: 'variable', type, name: 'record' },
    };
  }
}
