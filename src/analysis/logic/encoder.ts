import { evaluate } from '../../core/expression/evaluate.ts';
import { FUNCTIONS } from '../../core/expression/functions.ts';
import { descendants, mentions, type Node } from '../../core/expression/tree.ts';
import { DATE, fieldOf, itemType } from '../../core/expression/types.ts';
import type { Field } from '../../core/model/entity.ts';
import {
  exactResult,
  type FunctionCall,
  overflow,
  rounded,
  textHint,
  unknownResult,
} from './calls.ts';
import { compare } from './compare.ts';
import {
  aggregate,
  datesBetween,
  described,
  hasItems,
  joined,
  restricted,
  standIn,
} from './lists.ts';
import { placeOfEntity, placeOfMember, placeOfVariable, type Schema } from './schema.ts';
import { Script, Undecidable } from './script.ts';
import { and, equal, not, or, TRUE } from './smt.ts';
import { Storage } from './storage.ts';
import {
  booleanTerm,
  choose,
  constantTerm,
  isTrue,
  type List,
  NULL_TERM,
  orAbsent,
  type Part,
  present,
  shared,
  type Term,
} from './term.ts';

type Of<Kind> = Extract<Node, { kind: Kind }>;

/** The list variables in scope. `depth` is the number of enclosing quantifiers. */
interface Scope {
  variables: ReadonlyMap<string, Term>;
  depth: number;
}

const TOP: Scope = { variables: new Map(), depth: 0 };
const MOST_STEPS = 50_000;

/**
 * Turns an expression into a formula for the solver. The formula over-approximates: all data that
 * makes the expression true satisfies it, so "unsatisfiable" proves that there is no such data. A
 * solution may be spurious, and must be confirmed by the evaluator. With `isSmall` lists are kept
 * short, which finds examples but proves nothing.
 */
export class Encoder {
  readonly script = new Script();
  readonly storage: Storage;
  /** The calls whose results the solver is free to invent. */
  readonly guesses: { call: FunctionCall; args: Term[]; result: Term }[] = [];
  private steps = 0;

  constructor(
    readonly schema: Schema,
    isSmall: boolean,
  ) {
    this.storage = new Storage(this.script, isSmall);
  }

  holds(node: Node, scope = TOP): string {
    return isTrue(this.term(node, scope));
  }

  private term(node: Node, scope: Scope): Term {
    if (++this.steps > MOST_STEPS) throw new Undecidable();
    return shared(this.script, this.build(node, scope));
  }

  private build(node: Node, scope: Scope): Term {
    const of = (child: Node) => this.term(child, scope);
    const holds = (child: Node) => this.holds(child, scope);
    const { script, storage } = this;
    switch (node.kind) {
      case 'literal':
        return this.constant(node) ?? NULL_TERM;
      case 'variable':
        // `before` has the id of `record` but other values, so it is encoded as a separate record.
        return this.variable(node.name === 'before' ? 'before itself' : node.name, node, scope);
      case 'member':
        return this.member(node, scope);
      case 'not':
        return booleanTerm(not(holds(node.operand)));
      case 'isNull':
        return booleanTerm(this.holder(node.operand, scope).absent);
      case 'and':
        return booleanTerm(and(holds(node.left), holds(node.right)));
      case 'or':
        return booleanTerm(or(holds(node.left), holds(node.right)));
      case 'same': {
        const [left, right] = [of(node.left), of(node.right)];
        const match = compare(storage, '==', left, right, node.left.type);
        return booleanTerm(or(and(left.absent, right.absent), match));
      }
      case 'coalesce': {
        const left = of(node.left);
        return choose(left.absent, of(node.right), left);
      }
      case 'compare':
        return booleanTerm(
          compare(storage, node.operator, of(node.left), of(node.right), node.left.type),
        );
      case 'in': {
        const wanted = of(node.item);
        const matches = ({ item }: Part) => compare(storage, '==', wanted, item, node.item.type);
        return booleanTerm(
          hasItems(script, restricted(script, this.list(node.list, scope), matches)),
        );
      }
      case 'conditional':
        return choose(holds(node.condition), of(node.ifTrue), of(node.ifFalse));
      case 'call':
        return this.constant(node) ?? this.call(node, node.args.map(of));
      case 'iterate': {
        const isAll = node.operation === 'all';
        const found = this.matching(node, scope, !isAll);
        if (node.operation === 'find') return aggregate(script, 'first', found, false);
        return booleanTerm(isAll ? not(hasItems(script, found)) : hasItems(script, found));
      }
      case 'aggregate':
        return aggregate(
          script,
          node.operation,
          this.list(node.list, scope),
          node.type.kind === 'text',
        );
      case 'join': {
        const operation = `join ${JSON.stringify(of(node.separator))}`;
        return present(standIn(script, operation, this.list(node.list, scope)).value);
      }
      case 'link': {
        const { absent, value } = of(node.record);
        const key = `link ${JSON.stringify(node.record.type)}`;
        return orAbsent(present(script.unknown(key, 'Int', [value])), absent);
      }
      // Lists are encoded by `list`, and the others not at all.
      case 'list':
      case 'entity':
      case 'append':
      case 'distinct':
      case 'flatten':
      case 'closure':
      case 'cast':
      case 'can':
      case 'row':
        throw new Undecidable();
    }
  }

  private constant(node: Node): Term | undefined {
    if ([...descendants(node)].some(({ kind }) => kind === 'link')) return undefined;
    const value = evaluate(node, {}, { calendar: this.schema.calendar, origin: '' });
    return value === undefined ? undefined : constantTerm(this.script, value, node.type.kind);
  }

  private variable(name: string, { type }: Node, scope: Scope): Term {
    return scope.variables.get(name) ?? this.storage.term(placeOfVariable(name, type, this.schema));
  }

  /** Encodes a value that is only used to read its members, or to test it for null. */
  private holder(node: Node, scope: Scope): Term {
    return node.kind === 'variable'
      ? this.variable(node.name, node, scope)
      : this.term(node, scope);
  }

  private call(call: FunctionCall, args: Term[]): Term {
    const { script, storage } = this;
    const [first] = call.args;
    if (call.name === 'dateOf' && first?.kind === 'variable' && first.name === 'now')
      return storage.term(placeOfVariable('today', DATE));
    const absences = args.map(({ absent }) => absent);
    if (absences.includes(TRUE)) return NULL_TERM;
    const { calendar } = this.schema;
    const exact = exactResult(call.name, args, calendar, storage.isSmall);
    if (exact) return orAbsent(exact, ...absences, overflow(call, shared(script, exact)));
    const guess = unknownResult(script, call.name, args, calendar);
    const result = orAbsent(guess, ...absences);
    if (storage.isSmall) {
      this.guesses.push({ call, args, result });
      for (const hint of textHint(script, call, args, guess)) storage.ordinary.add(hint);
    }
    return result;
  }

  /** The scope in which a computed field of `holder` is worked out. */
  private scopeOf(field: Field, target: Node, holder: Term, { depth }: Scope): Scope {
    const isOld = target.kind === 'variable' && target.name === 'before';
    const record = target.type.kind === 'line' ? holder.owner : holder;
    const needsRecord = field.compute && mentions(field.compute.root, 'record');
    if ((isOld && field.virtual) || (needsRecord && !record)) throw new Undecidable();
    const own = (term: Term): Term => ({ ...present(term.value), owner: term.owner });
    const variables = new Map([['line', own(holder)]]).set('record', own(record ?? holder));
    return { variables, depth };
  }

  private member({ target, name, type }: Of<'member'>, scope: Scope): Term {
    if (name === 'id' && target.type.kind === 'record') return this.term(target, scope);
    const holder = this.holder(target, scope);
    const field = fieldOf(this.schema.entities, target.type, name);
    if (!field?.compute) {
      const place = placeOfMember(this.schema, target.type, name, type);
      return orAbsent(this.storage.term({ ...place, owner: holder.value }), holder.absent);
    }
    const value = this.term(field.compute.root, this.scopeOf(field, target, holder, scope));
    if (type.kind === 'boolean') return orAbsent(booleanTerm(isTrue(value)), holder.absent);
    if (type.kind === 'number') return orAbsent(rounded(value, type.scale), holder.absent);
    const blank = type.kind === 'text' ? [equal(value.value, this.script.codeOf(''))] : [];
    return orAbsent(value, holder.absent, ...blank);
  }

  private inside({ variable }: Of<'iterate'>, scope: Scope, { item, binder }: Part): Scope {
    const variables = new Map(scope.variables).set(variable, item);
    return { variables, depth: scope.depth + (binder ? 1 : 0) };
  }

  /** The items for which the body holds, or those for which it does not. */
  private matching(node: Of<'iterate'>, scope: Scope, wanted: boolean): List {
    return restricted(this.script, this.list(node.list, scope), (part) => {
      const holds = this.holds(node.body, this.inside(node, scope, part));
      return wanted ? holds : not(holds);
    });
  }

  private list(node: Node, scope: Scope): List {
    const only = (list: List, guard: string) => restricted(this.script, list, () => guard);
    switch (node.kind) {
      case 'list':
        return { parts: node.items.map((item) => ({ guard: TRUE, item: this.term(item, scope) })) };
      case 'entity':
        return this.storage.list(placeOfEntity(node.name), itemType(node.type), scope.depth);
      case 'member': {
        const holder = this.holder(node.target, scope);
        return only(this.listIn(holder, node, scope), not(holder.absent));
      }
      case 'append':
        return joined(this.list(node.left, scope), this.list(node.right, scope));
      case 'conditional': {
        const condition = this.holds(node.condition, scope);
        const ifTrue = only(this.list(node.ifTrue, scope), condition);
        return joined(ifTrue, only(this.list(node.ifFalse, scope), not(condition)));
      }
      case 'iterate': {
        if (node.operation === 'filter') return this.matching(node, scope, true);
        const list = this.list(node.list, scope);
        const parts = list.parts.map((part) => ({
          ...part,
          item: this.term(node.body, this.inside(node, scope, part)),
        }));
        if (node.operation === 'map') return { ...list, parts };
        return { ...list, order: described({ ...list, parts }) };
      }
      case 'call':
        if (!FUNCTIONS[node.name].listsDays) throw new Undecidable();
        return datesBetween(
          this.storage,
          node.args.map((arg) => this.term(arg, scope)),
          scope.depth,
        );
      case 'distinct':
      case 'flatten':
      case 'closure':
      case 'literal':
      case 'variable':
      case 'not':
      case 'isNull':
      case 'and':
      case 'or':
      case 'same':
      case 'coalesce':
      case 'compare':
      case 'in':
      case 'aggregate':
      case 'join':
      case 'cast':
      case 'link':
      case 'can':
      case 'row':
        throw new Undecidable();
    }
  }

  private listIn(holder: Term, { target, name, type }: Of<'member'>, scope: Scope): List {
    const field = fieldOf(this.schema.entities, target.type, name);
    if (field?.compute)
      return this.list(field.compute.root, this.scopeOf(field, target, holder, scope));
    const place = { ...placeOfMember(this.schema, target.type, name, type), owner: holder.value };
    const list = this.storage.list(place, itemType(place.type), scope.depth);
    const parts = list.parts.map((part) => ({ ...part, item: { ...part.item, owner: holder } }));
    return field?.fields ? { ...list, parts } : list;
  }
}
