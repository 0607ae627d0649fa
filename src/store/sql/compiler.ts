import { membershipListIn } from '../../core/access/membership.ts';
import { memberOfOrganisation, WITHIN_COLUMN } from '../../core/access/organisations.ts';
import { spendOnText } from '../../core/budget.ts';
import { allOf } from '../../core/expression/build.ts';
import { compare } from '../../core/expression/compare.ts';
import { addressAround, evaluate, type World } from '../../core/expression/evaluate.ts';
import {
  callFunction,
  FUNCTIONS,
  MOST_DATES,
  usesCalendar,
} from '../../core/expression/functions.ts';
import { limitCode, limitRefusal } from '../../core/expression/limit-codes.ts';
import { conjunctsOf, MIRRORED } from '../../core/expression/searches.ts';
import type { Comparison, Node } from '../../core/expression/tree.ts';
import { itemType, TEXT } from '../../core/expression/types.ts';
import { canFail } from '../../core/expression/viewer-limits.ts';
import { memoize } from '../../core/memo.ts';
import type { Model } from '../../core/model/model.ts';
import { asList, own, type Values } from '../../core/values/value.ts';
import { startOf } from '../schema/search-indexes.ts';
import { closure } from './closure.ts';
import * as lists from './lists.ts';
import { and, FALSE, not, or, TRUE } from './logic.ts';
import { hasLink, mask, member, rowsOf, seek, withIncludedRoles } from './members.ts';
import type { Statement } from './statement.ts';
import { known, type List, type Scope, scalar, type TableRow, type Term } from './term.ts';

/** Says, as SQL conditions, what one person may see and do. */
export interface Viewer {
  canRead(compiler: Compiler, row: TableRow): string;
  /** Whether a field is readable, given that its row is. */
  canReadField(compiler: Compiler, row: TableRow, field: string): string;
  can(compiler: Compiler, row: TableRow, action: string): string;
}

/** What is known of one row, whatever its columns are. */
export interface Facts {
  alias: string;
  /** The same for the same facts. */
  key: string;
  /** Whether a condition on `record` holds, if that is known. */
  truthOf(node: Node): boolean | undefined;
}

export interface CompilerOptions {
  model: Model;
  world: World;
  statement: Statement;
  /** `user`, `now` and `today`. */
  globals: Scope;
  /** Limits the SQL to what one person may read. Without a viewer, it sees all data. */
  viewer?: Viewer;
  /** Set where a condition picks rows from a whole table, not where it tests one row. */
  scanning?: boolean;
  /** For a request's filter: the longest list of dates, times or parts that it may go through for one record. */
  mostDates?: number;
  /** They shorten the specification's own conditions. A viewer may not be able to tell them. */
  facts?: Facts;
}

type Of<Kind extends Node['kind']> = Extract<Node, { kind: Kind }>;

/** Compiles checked expressions to SQL that gives the evaluator's answers. */
export class Compiler {
  readonly model: Model;
  readonly statement: Statement;
  readonly viewer: Viewer | undefined;

  constructor(private readonly options: CompilerOptions) {
    ({ model: this.model, statement: this.statement, viewer: this.viewer } = options);
  }

  /** For the specification's own conditions, which see all data. */
  unrestricted(): Compiler {
    return this.viewer
      ? new Compiler({ ...this.options, viewer: undefined, mostDates: undefined })
      : this;
  }

  limitedTo(mostDates: number): Compiler {
    return mostDates < MOST_DATES ? new Compiler({ ...this.options, mostDates }) : this;
  }

  get facts(): Facts | undefined {
    return this.options.facts;
  }

  given(facts: Facts): Compiler {
    return new Compiler({ ...this.options, facts });
  }

  get isScanning(): boolean {
    return this.options.scanning ?? false;
  }

  scanning(scanning = true): Compiler {
    return new Compiler({ ...this.options, scanning });
  }

  canRead(row: TableRow): string {
    return this.viewer?.canRead(this, row) ?? TRUE;
  }

  canReadField(row: TableRow, field: string): string {
    return this.viewer?.canReadField(this, row, field) ?? TRUE;
  }

  condition(node: Node, scope: Scope): string {
    const { facts, viewer } = this;
    const isKnownRow = scope.record?.kind === 'row' && scope.record.alias === facts?.alias;
    const truth = isKnownRow && !viewer ? facts?.truthOf(node) : undefined;
    if (truth !== undefined) return truth ? TRUE : FALSE;
    const folded = this.fold(node, scope);
    if (folded) return folded.value === true ? TRUE : FALSE;
    const sql = this.test(node, scope) ?? this.truthOf(this.value(node, scope));
    spendOnText(sql.length);
    return sql;
  }

  term(node: Node, scope: Scope): Term {
    const folded = this.fold(node, scope);
    if (folded) return folded;
    const test = this.test(node, scope);
    if (test === TRUE || test === FALSE) return known(node.type, test === TRUE);
    return test ? scalar(node.type, `((${test}) IS TRUE)`) : this.value(node, scope);
  }

  private fold(node: Node, scope: Scope) {
    const { globals, world } = this.options;
    const value = evaluate(node, knownIn(globals)(scope), world);
    return value === undefined ? undefined : known(node.type, value);
  }

  private truthOf(term: Term): string {
    if (term.kind === 'known') return term.value === true ? TRUE : FALSE;
    return this.tested(term, (sql) => sql);
  }

  private tested(term: Term, test: (sql: string) => string): string {
    const value = this.statement.scalar(term);
    return this.isScanning ? seek(value, test) : test(value.sql);
  }

  private list(node: Node, scope: Scope): List {
    const term = this.term(node, scope);
    const { mostDates = Infinity } = this.options;
    if (term.kind === 'known' && asList(term.value).length > mostDates)
      throw limitRefusal(
        limitCode(itemType(node.type).kind === 'date' ? 'filterDates' : 'filterItems', mostDates),
      );
    return lists.toList(this.statement, term);
  }

  /**
   * A database tests conditions in any order, so a refusal could come from a row that the viewer may
   * not read, and tell of it. What can be refused is therefore tested after `readable`.
   */
  conditionAfter(readable: string, node: Node, scope: Scope): string {
    if (!this.viewer || !canFail(node)) return this.condition(node, scope);
    if (node.kind === 'and')
      return and(...[node.left, node.right].map((it) => this.conditionAfter(readable, it, scope)));
    return `(CASE WHEN ${readable} THEN ${this.condition(node, scope)} END)`;
  }

  /**
   * Whether an item meets the loop's body, or for `all`, is an exception to it. The negations are
   * moved inwards, as they are for finding a search's indexes, or the database would not use those.
   */
  private conditionOnItem(node: Of<'iterate'>, list: List, scope: Scope): string {
    const inner = { ...scope, [node.variable]: list.item };
    const condition = allOf(conjunctsOf(node.body, node.operation === 'all'));
    return this.scanning(false).conditionAfter(and(...list.where), condition, inner);
  }

  /** The condition, for the kinds of node that are never null. The others are left to `value`. */
  private test(node: Node, scope: Scope): string | null {
    switch (node.kind) {
      case 'not':
        return not(this.condition(node.operand, scope));
      case 'and':
      case 'or': {
        const operands = (part: Node): Node[] =>
          part.kind === node.kind ? [...operands(part.left), ...operands(part.right)] : [part];
        return (node.kind === 'and' ? and : or)(
          ...operands(node).map((operand) => this.condition(operand, scope)),
        );
      }
      case 'isNull':
        return this.isNull(this.term(node.operand, scope));
      case 'same': {
        const [left, right] = [this.term(node.left, scope), this.term(node.right, scope)];
        if (left.kind === 'known' && left.value === null) return this.isNull(right);
        const [a, b] = this.statement.comparable([left, right], left.type);
        return `(${a} IS NOT DISTINCT FROM ${b})`;
      }
      case 'compare':
        return this.comparison(
          node.operator,
          this.term(node.left, scope),
          this.term(node.right, scope),
        );
      case 'in': {
        const found = this.lookUp(node, scope);
        if (found) return found;
        const [item, list] = [this.term(node.item, scope), this.term(node.list, scope)];
        const links = node.list.kind === 'member' && list.kind === 'list' && list.links;
        if (!links || !isFixed(item)) return this.membership(item, list);
        return hasLink(links, this.statement.scalar(item).sql, this.isScanning);
      }
      case 'iterate': {
        if (node.operation !== 'exists' && node.operation !== 'all') return null;
        const list = this.list(node.list, scope);
        const found = lists.exists(lists.filtered(list, this.conditionOnItem(node, list, scope)));
        return node.operation === 'exists' ? found : `NOT ${found}`;
      }
      case 'can': {
        const row = this.term(node.record, scope);
        return row.kind === 'row' && this.viewer ? this.viewer.can(this, row, node.action) : FALSE;
      }
      case 'literal':
      case 'list':
      case 'variable':
      case 'entity':
      case 'member':
      case 'coalesce':
      case 'append':
      case 'conditional':
      case 'call':
      case 'aggregate':
      case 'distinct':
      case 'flatten':
      case 'closure':
      case 'join':
      case 'cast':
      case 'link':
      case 'row':
        return null;
    }
  }

  private isNull(term: Term): string {
    if (term.kind === 'known') return term.value === null ? TRUE : FALSE;
    if (term.kind === 'row' || (term.kind === 'scalar' && term.held)) return FALSE;
    return `(${this.statement.scalar(term).sql} IS NULL)`;
  }

  private comparison(operator: Comparison, left: Term, right: Term): string {
    if (operator === '!=') return not(this.comparison('==', left, right));
    if (left.kind === 'known' && right.kind === 'known')
      return compare(operator, left.value, right.value) ? TRUE : FALSE;
    if ([left, right].some((side) => side.kind === 'known' && side.value === null)) return FALSE;
    if (isFixed(left) && !isFixed(right)) return this.comparison(MIRRORED[operator], right, left);
    const write = (subject: Term) => {
      const [a, b] = this.statement.comparable([subject, right], left.type);
      if (operator !== '==') return `(${a} ${operator} ${b})`;
      return and(sameStart(subject, b), sameStart(right, a), `(${a} = ${b})`);
    };
    if (!isFixed(right)) return write(left);
    const value = this.statement.scalar(left);
    return this.tested(value, (sql) => write({ ...value, sql }));
  }

  /** A scan starts from a person's few memberships, instead of testing each row for one. */
  private lookUp(node: Of<'in'>, scope: Scope): string | undefined {
    const parts = this.isScanning ? membershipListIn(node.list) : undefined;
    if (!parts) return undefined;
    const rows = this.list(parts.records, scope);
    const inner = { ...scope, [parts.variable]: rows.item };
    const item = this.statement.scalar(this.term(parts.item, inner)).sql;
    const where = and(...rows.where, this.condition(parts.condition, inner));
    const found = `(SELECT ${item} FROM ${rows.from} WHERE ${where})`;
    return this.tested(this.term(node.item, scope), (sql) => `(${sql} IN ${found})`);
  }

  private membership(item: Term, within: Term): string {
    if (within.kind !== 'known') {
      const list = lists.toList(this.statement, within);
      return lists.exists(
        lists.filtered(list, this.scanning(false).comparison('==', list.item, item)),
      );
    }
    const candidates = asList(within.value).filter((value) => value !== null);
    if (item.kind === 'known')
      return candidates.some((value) => compare('==', item.value, value)) ? TRUE : FALSE;
    if (candidates.length === 0) return FALSE;
    const value = this.statement.scalar(item);
    return this.tested(value, (sql) => {
      const terms = [
        { ...value, sql },
        ...candidates.map((candidate) => known(item.type, candidate)),
      ];
      const [subject, ...options] = this.statement.comparable(terms, item.type);
      return `(${subject} IN (${options.join(', ')}))`;
    });
  }

  private value(node: Node, scope: Scope): Term {
    const { statement } = this;
    const of = (child: Node) => this.term(child, scope);
    switch (node.kind) {
      case 'variable':
        return (
          own(scope, node.name) ?? own(this.options.globals, node.name) ?? known(node.type, null)
        );
      case 'entity':
        return rowsOf(this, itemType(node.type));
      case 'member': {
        const term =
          this.storedOrganisation(node, scope) ??
          member(this, of(node.target), node.name, node.type);
        const isRoles =
          node.name === 'roles' &&
          node.target.type.kind === 'record' &&
          node.target.type.entity === 'User';
        const isAssigned = isRoles && term.kind !== 'known';
        return isAssigned
          ? withIncludedRoles(this, lists.toList(statement, term), node.type)
          : term;
      }
      case 'list':
        return lists.listOfTerms(statement, node.items.map(of), node.type);
      case 'append':
        return lists.concatenation(
          statement,
          [this.list(node.left, scope), this.list(node.right, scope)],
          node.type,
        );
      case 'conditional':
        return this.either(
          this.condition(node.condition, scope),
          of(node.ifTrue),
          of(node.ifFalse),
          node,
        );
      case 'coalesce': {
        const [left, right] = [of(node.left), of(node.right)];
        if (node.type.kind === 'line') return this.either(this.isNull(left), right, left, node);
        const { sqls, scale } = statement.alike([left, right], node.type);
        return scalar(node.type, `coalesce(${sqls.join(', ')})`, scale);
      }
      case 'call':
        return this.call(node, node.args.map(of));
      case 'iterate':
        return this.iteration(node, scope);
      case 'aggregate':
        return lists.aggregate(statement, node.operation, this.list(node.list, scope), node.type);
      case 'distinct':
        return lists.distinct(statement, this.list(node.list, scope));
      case 'flatten': {
        const isRisky = this.viewer !== undefined && canFail(node.list);
        return lists.flattened(statement, this.list(node.list, scope), isRisky);
      }
      case 'closure':
        return closure(statement, of(node.start), (record) =>
          this.scanning(false).term(node.body, { ...scope, [node.variable]: record }),
        );
      case 'join':
        return lists.join(statement, this.list(node.list, scope), of(node.separator));
      case 'link': {
        const [start, end] = addressAround(node, this.options.world).map((text) =>
          statement.parameter(text, TEXT),
        );
        return scalar(TEXT, `(${start} || ${statement.exact(of(node.record))} || ${end})`);
      }
      // `test` has taken the conditions and `fold` the literals. Casts and rows occur in writes only.
      case 'not':
      case 'and':
      case 'or':
      case 'isNull':
      case 'same':
      case 'compare':
      case 'in':
      case 'can':
      case 'literal':
      case 'cast':
      case 'row':
        throw new Error(`A ${node.kind} node cannot be compiled to SQL`);
    }
  }

  /** `record.job.org` is a column of the record's own. A viewer has to read each step. */
  private storedOrganisation(node: Of<'member'>, scope: Scope): Term | undefined {
    if (this.viewer || node.target.kind !== 'member') return undefined;
    const start = memberOfOrganisation(this.model.entities, node);
    const row = start?.kind === 'variable' ? scope[start.name] : undefined;
    return row?.kind === 'row' ? scalar(node.type, `${row.alias}."${WITHIN_COLUMN}"`) : undefined;
  }

  private either(condition: string, ifTrue: Term, ifFalse: Term, { type }: Node): Term {
    if (condition === TRUE || condition === FALSE) return condition === TRUE ? ifTrue : ifFalse;
    return {
      kind: 'pick',
      type,
      index: `(CASE WHEN ${condition} THEN 0 ELSE 1 END)`,
      options: [ifTrue, ifFalse],
    };
  }

  private call({ name, type }: Of<'call'>, args: Term[]): Term {
    const { statement, options } = this;
    if (args.every((arg) => arg.kind === 'known')) {
      return known(
        type,
        callFunction(
          name,
          args.map((arg) => arg.value),
          options.world.calendar,
        ),
      );
    }
    const { patternAt, listsDays } = FUNCTIONS[name];
    const sqls = args.map((arg, index) =>
      index === patternAt && arg.kind === 'known'
        ? statement.parameter(statement.dialect.pattern(String(arg.value)), TEXT)
        : statement.argument(arg),
    );
    if (usesCalendar(name)) sqls.push(statement.calendar(options.world.calendar));
    let sql = `nf_${name}(${sqls.join(', ')})`;
    if (listsDays && options.mostDates !== undefined) {
      const days = `nf_daysBetween(${sqls.join(', ')})`;
      const fits = statement.atMost(
        days,
        options.mostDates - 1,
        limitCode('filterDates', options.mostDates),
      );
      sql = `(CASE WHEN ${fits} THEN ${sql} END)`;
    } else if (type.kind === 'list' && options.mostDates !== undefined) {
      const code = statement.parameter(limitCode('filterItems', options.mostDates), TEXT);
      sql = `nf_limited(${sql}, ${options.mostDates}, ${code})`;
    }
    return type.kind === 'list' ? lists.elementsOf(statement, sql, type) : scalar(type, sql);
  }

  private iteration(node: Of<'iterate'>, scope: Scope): Term {
    const list = this.list(node.list, scope);
    const [inner, perItem] = [{ ...scope, [node.variable]: list.item }, this.scanning(false)];
    if (node.operation === 'map') {
      const item = perItem.term(node.body, inner);
      const isRisky = this.viewer && item.kind !== 'known' && canFail(node.body);
      return {
        ...list,
        type: node.type,
        item: isRisky ? mask(this, item, and(...list.where)) : item,
      };
    }
    if (node.operation === 'sortBy') {
      return {
        ...list,
        order: [this.statement.sortKey(perItem.term(node.body, inner)), ...list.order],
      };
    }
    const matching = lists.filtered(list, this.conditionOnItem(node, list, scope));
    return node.operation === 'find' ? lists.first(this.statement, matching) : matching;
  }
}

/** The variables whose values are known. Every node of an expression asks for them. */
const knownIn = memoize((globals: Scope) =>
  memoize((scope: Scope) => {
    const variables: Values = {};
    for (const [name, term] of Object.entries({ ...globals, ...scope }))
      if (term.kind === 'known') variables[name] = term.value;
    return variables;
  }),
);

/** A condition that follows from two texts being equal, and lets an index find one of them. */
function sameStart(term: Term, other = ''): string {
  const start = term.kind === 'scalar' && term.indexedStart;
  return start ? `(${start} = ${startOf(other)})` : TRUE;
}

/** Whether a term is the same for every row. */
function isFixed(term: Term): boolean {
  return term.kind === 'known' || (term.kind === 'scalar' && /^\$\d+(::\w+)?$/.test(term.sql));
}
