import { evaluate, type World } from '../../core/expression/evaluate.ts';
import { inputsOfKind } from '../../core/expression/reads.ts';
import type { Node, Type } from '../../core/expression/tree.ts';
import {
  DATE,
  DATETIME,
  fieldOf,
  itemType,
  membersOf,
  recordType,
} from '../../core/expression/types.ts';
import { isFlag } from '../../core/fields/traits.ts';
import type { Field } from '../../core/model/entity.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { dateIn, startOfDay } from '../../core/values/time.ts';
import type { Value, Values } from '../../core/values/value.ts';
import type { Encoder } from './encoder.ts';
import { placeOfEntity, placeOfMember, placeOfVariable } from './schema.ts';
import { Undecidable } from './script.ts';
import { numeral } from './smt.ts';
import type { Solution } from './solution.ts';
import type { Place } from './storage.ts';

/** The fields of one record or row that the evaluator read. */
export interface Facts {
  type: Type;
  values: Map<string, Value>;
}

/** Data for which the evaluator found a question true. It holds only what the evaluator read. */
export interface Example {
  variables: Map<string, { type: Type; value: Value }>;
  /** By `recordKey` for a record, and by the object itself for a row or an input. */
  facts: Map<string | Values, Facts>;
  /** The records of each entity whose whole list was read. */
  tables: Map<string, Set<string>>;
}

export const recordKey = (entity: string, id: Value) => `${entity} ${id}`;

/** A world in memory, filled from a solution as the evaluator asks for its parts. */
class SolvedWorld implements World {
  readonly origin = '';
  readonly calendar;
  readonly example: Example = { variables: new Map(), facts: new Map(), tables: new Map() };
  /** By entity, the solver's code of each record met. */
  private readonly met = new Map<string, Map<string, string>>();
  private readonly clock: Values;

  constructor(
    private readonly encoder: Encoder,
    private readonly solution: Solution,
  ) {
    this.calendar = encoder.schema.calendar;
    const [now, today] = [this.ifAsked('now', DATETIME), this.ifAsked('today', DATE)];
    const { timezone } = this.calendar;
    this.clock = now
      ? { now, today: dateIn(now, timezone) }
      : { now: today ? startOfDay(today, timezone) : null, today };
    if (now) this.example.variables.set('now', { type: DATETIME, value: now });
    else if (today) this.example.variables.set('today', { type: DATE, value: today });
  }

  private ifAsked(name: string, type: Type): string | null {
    const isAsked = this.encoder.storage.used.has(name);
    return isAsked ? (this.read(placeOfVariable(name, type)) as string) : null;
  }

  get size(): number {
    return [...this.met.values()].reduce((sum, records) => sum + records.size, 0);
  }

  private metOf(entity: string): Map<string, string> {
    const records = this.met.get(entity) ?? new Map<string, string>();
    this.met.set(entity, records);
    return records;
  }

  variablesOf(question: Node): Values {
    const { variables } = this.example;
    for (const { name, type } of inputsOfKind(question, 'variable')) {
      if (name === 'now' || name === 'today') continue;
      if (!variables.has(name))
        variables.set(name, {
          type,
          value: this.read(placeOfVariable(name, type, this.encoder.schema)),
        });
      else if (
        type.kind === 'object' &&
        JSON.stringify(variables.get(name)?.type) !== JSON.stringify(type)
      )
        throw new Undecidable();
    }
    const values = [...variables].map(([name, { value }]) => [name, value]);
    return { ...Object.fromEntries(values), ...this.clock };
  }

  /** A computed field may read editable constants that the question does not name. */
  private constantsIn(formula: Node): Values {
    const constants = inputsOfKind(formula, 'variable').filter(({ editable }) => editable);
    return Object.assign({}, ...constants.map((constant) => this.variablesOf(constant)));
  }

  private read(place: Place, record: Value = null): Value {
    const { storage } = this.encoder;
    const type = itemType(place.type);
    const terms =
      place.type.kind === 'list'
        ? storage
            .list(place, type, 0)
            .parts.flatMap(({ guard, item }) => (this.solution.holds(guard) ? item : []))
        : [storage.term(place)];
    const values = terms.map((term) => {
      const value = this.solution.value(term, type);
      const isUnstorable = value === '' || (value instanceof Decimal && !value.fits(term.scale));
      if (isUnstorable) throw new Undecidable();
      if (value === null || !['record', 'line', 'object'].includes(type.kind)) return value;
      const code = numeral(this.solution.number(term.value));
      if (type.kind !== 'record') return this.row(type, code, record);
      this.metOf(type.entity).set(value as string, code);
      return value;
    });
    return place.type.kind === 'list' ? values : (values[0] ?? null);
  }

  private row(type: Type, owner: string, record: Value): Values {
    const row: Values = {};
    for (const { name, type: own } of membersOf(type, this.encoder.schema.entities)) {
      const holder = { key: row, type, owner, scope: { record, line: row } };
      Object.defineProperty(row, name, { get: () => this.member(holder, name, own) });
    }
    return row;
  }

  private member(
    holder: { key: string | Values; type: Type; owner: string; scope: Values },
    name: string,
    type: Type,
  ): Value {
    const { schema } = this.encoder;
    const facts = this.example.facts.get(holder.key) ?? { type: holder.type, values: new Map() };
    this.example.facts.set(holder.key, facts);
    const field = fieldOf(schema.entities, holder.type, name);
    // A computed value may change while the lists of records are still growing.
    if (field?.compute) {
      const value = evaluate(
        field.compute.root,
        { ...this.clock, ...this.constantsIn(field.compute.root), ...holder.scope },
        this,
      );
      facts.values.set(name, asStored(field, value ?? null));
    } else if (!facts.values.has(name)) {
      const place = { ...placeOfMember(schema, holder.type, name, type), owner: holder.owner };
      facts.values.set(name, this.read(place, holder.scope.record));
    }
    return facts.values.get(name) ?? null;
  }

  field(entity: string, record: Value, name: string): Value {
    const owner = this.metOf(entity).get(record as string);
    if (owner === undefined) throw new Undecidable();
    const type = recordType(entity);
    return this.member(
      { key: recordKey(entity, record), type, owner, scope: { record } },
      name,
      type,
    );
  }

  records(entity: string): Value[] {
    if (!this.example.tables.has(entity)) this.read(placeOfEntity(entity));
    const ids = new Set(this.metOf(entity).keys());
    this.example.tables.set(entity, ids);
    return [...ids];
  }
}

function asStored(field: Field, value: Value): Value {
  if (value instanceof Decimal) return value.round(field.scale ?? 0);
  if (isFlag(field)) return value === true;
  return value === '' ? null : value;
}

/** The data of a solution, if the evaluator agrees that the question is true of it. */
export function confirmed(
  question: Node,
  encoder: Encoder,
  solution: Solution,
): Example | undefined {
  const world = new SolvedWorld(encoder, solution);
  const variables = world.variablesOf(question);
  // Evaluating may reach new records, which then belong in their entity's list. So evaluate again
  // until no more turn up.
  for (let round = 0; round < 5; round++) {
    const { size } = world;
    if (evaluate(question, variables, world) !== true) return undefined;
    if (world.size === size) return world.example;
  }
  return undefined;
}
