import { confirmedAddress, linkOf, personOf } from '../../core/access/actor.ts';
import { LINKED } from '../../core/access/links.ts';
import { type Budget, metered } from '../../core/budget.ts';
import { Refusal } from '../../core/errors.ts';
import { evaluate, type World } from '../../core/expression/evaluate.ts';
import { searchOf } from '../../core/expression/searches.ts';
import type { Node } from '../../core/expression/tree.ts';
import { typeOfField } from '../../core/expression/types.ts';
import { isInverse, isList } from '../../core/fields/traits.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { getNamed } from '../../core/model/model.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { identity, isValues, type Row, type Value, type Values } from '../../core/values/value.ts';
import { type Context, inScope, type RollUps } from '../context.ts';

// Evaluates an expression in memory although it reads the database. The evaluator cannot wait. So it
// is stopped at the first thing that is not at hand, that thing is fetched, and it starts again.

/** With more fetches than this, one query is quicker. */
const MOST_FETCHES = 300;

const GLOBALS = ['user', LINKED, 'now', 'today'];

/** The value of a virtual field is that of its expression, as if it had been stored. */
function asStored(value: Value, field: Field, entity: Entity): Value {
  const type = typeOfField(field, entity.name);
  if (type.kind === 'boolean') return value === true;
  if (type.kind !== 'number' || !(value instanceof Decimal))
    return value === '' ? null : identity(value);
  const rounded = value.round(type.scale);
  return rounded.fits(type.scale) ? rounded : null;
}

type Outcome = Value | undefined;

/** One evaluation of one expression. */
export class Stepwise implements World {
  readonly calendar: World['calendar'];
  readonly origin: string;
  readonly linkStamp: string | undefined;
  readonly constants: Values;
  /** Whether the expression met a limit in memory. The database has limits of its own, and may yet answer. */
  isOverLimit = false;
  private fetch: (() => Promise<unknown>) | undefined = undefined;
  /** What the searches gave, in the order in which every attempt comes to them. */
  private readonly answers: Value[] = [];
  private asked = 0;

  private hasAskedForSource = false;

  /** Without a `source`, `findSource` is asked for one when the variables first do not suffice. */
  constructor(
    private readonly context: Context,
    private readonly budget: Budget,
    private source: RollUps | undefined,
    private readonly findSource?: () => RollUps | undefined,
  ) {
    this.calendar = context.app.model.purpose;
    this.origin = context.app.origin;
    this.linkStamp = context.linkStamp;
    this.constants = context.constants;
  }

  /** Gives undefined if only a query will do, and a promise only if something has to be fetched. */
  value(root: Node, variables: Values): Outcome | Promise<Outcome> {
    const value = this.attempt(root, variables);
    return value === undefined && this.fetch ? this.afterFetching(root, variables) : value;
  }

  private async afterFetching(root: Node, variables: Values): Promise<Outcome> {
    for (let fetches = 0; this.fetch && fetches < MOST_FETCHES; fetches++) {
      await this.fetch();
      const value = this.attempt(root, variables);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  private attempt(root: Node, variables: Values): Outcome {
    const { budget } = this;
    const { left } = budget;
    this.fetch = undefined;
    this.asked = 0;
    try {
      const value = metered(budget, () => evaluate(root, variables, this));
      // The next attempt does the same work again, and pays for it then.
      if (value === undefined && this.fetch) budget.add(left - budget.left);
      return value;
    } catch (error) {
      if (!this.source || !(error instanceof Refusal)) throw error;
      this.isOverLimit = true;
      this.fetch = undefined;
      return undefined;
    }
  }

  global(name: string): Outcome {
    const { actor, now, today } = this.context;
    if (name === 'now') return now;
    if (name === 'today') return today;
    if (name === LINKED) return linkOf(actor)?.id ?? null;
    if (name !== 'user') return undefined;
    const person = personOf(actor);
    if (!person) return null;
    const { id, roles } = person;
    return { id, name: person.name, email: confirmedAddress(person), roles };
  }

  /** All variables of an expression, for a query. */
  withGlobals(variables: Values): Values {
    const all: Values = {};
    for (const name of GLOBALS) all[name] = this.global(name) ?? null;
    return Object.assign(all, variables);
  }

  field(entityName: string, given: Value, name: string): Outcome {
    const entity = getNamed(this.context.app.model.entities, entityName);
    const field = getNamed(entity.fields, name);
    if (isInverse(field)) return undefined;
    const compute = field.virtual ? field.compute : undefined;
    const source = this.allowedSource();
    if (!source) return undefined;
    // A record that is being written may have no row yet, or no longer.
    const row = compute && isValues(given) ? (given as Row) : this.row(source, entity, given);
    if (row === undefined) return row;
    if (!row) return isList(field) ? [] : null;
    if (!compute) return (isList(field) ? inScope(this.context, entity, row) : row)[name] ?? null;
    const record = inScope(this.context, entity, row);
    const value = evaluate(compute.root, { record }, this);
    return value === undefined ? value : asStored(value, field, entity);
  }

  listFunction(last: Node, variables: Values): Outcome {
    if (last.type.kind === 'list' || !searchOf(this.context.app.model.entities)(last))
      return undefined;
    const source = this.allowedSource();
    if (!source) return undefined;
    if (this.asked < this.answers.length) return this.answers[this.asked++];
    const all = this.withGlobals(variables);
    this.fetch ??= async () => this.answers.push(await source.search(last, all, this.budget));
    return undefined;
  }

  private row({ rows }: RollUps, entity: Entity, record: Value): Row | null | undefined {
    const id = identity(record) as string;
    const row = rows.atHand(entity, id);
    if (row === undefined) this.fetch ??= () => rows.load(entity, id);
    return row;
  }

  private allowedSource(): RollUps | undefined {
    if (!this.hasAskedForSource) this.source ??= this.findSource?.();
    this.hasAskedForSource = true;
    return this.source;
  }
}
