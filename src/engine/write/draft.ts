import { personOf } from '../../core/access/actor.ts';
import { isAdoptable, isWritable } from '../../core/access/editable.ts';
import { type Fault, faultOfField } from '../../core/errors.ts';
import { FieldFault, wrongType } from '../../core/fields/field-fault.ts';
import { emptyValue, readValue } from '../../core/fields/read-value.ts';
import { readList } from '../../core/fields/shared/list.ts';
import { memoize } from '../../core/memo.ts';
import type { Message } from '../../core/messages/catalogue.ts';
import { derivationOrder } from '../../core/model/derivation-order.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import { hasSlugDefault } from '../../core/model/slugs.ts';
import { Decimal } from '../../core/values/decimal.ts';
import {
  asList,
  blankWith,
  isValues,
  own,
  type Row,
  unchanged,
  type Value,
  type Values,
} from '../../core/values/value.ts';
import { linesAmong, storedAmong } from '../../store/schema/names.ts';
import { inScope } from '../context.ts';
import { holds, resolve } from '../resolve.ts';
import { freeSlug } from './free-slug.ts';
import type { WriteContext } from './write-context.ts';

/** The record or input itself, or one row of its lines. */
export interface Holder {
  fields: Field[];
  values: Values;
  /** The values before this write; null for a new record or row. */
  old: Values | null;
  /** What goes before a field's name in a fault: nothing for the record, `lines[2].` for a row. */
  prefix: string;
  /** The lines field that it is a row of. */
  within?: Field;
  /** The fields that were given a value, and whether an expression gave it. */
  given: Map<string, 'request' | 'derived'>;
  /** By field, the references that were taken out because the writer cannot read them. */
  unknown?: Record<string, string[]>;
}

/** The values of a record or of a transition's input, on their way to being checked and stored. */
export class Draft {
  readonly faults: Fault[] = [];
  readonly root: Holder;
  /** An existing record from elsewhere brings its read-only fields, and is not held to today's date. */
  isAdopted = false;
  private readonly rows = new Map<Field, Holder[]>();

  /** With `target`, this is the input of a transition on that record. */
  constructor(
    readonly writing: WriteContext,
    readonly entity: Entity,
    fields: Field[],
    old: Values | null,
    readonly target?: Row,
  ) {
    this.root = this.holder(fields, old, '');
    for (const field of linesAmong(fields)) this.setRows(field, asList(old?.[field.name]) as Row[]);
  }

  get row(): Row {
    return this.root.values as Row;
  }

  /** A copy of the row that later changes to the draft leave alone. */
  snapshot(): Row {
    const lines = [...this.rows].map(([field, rows]) => [
      field.name,
      rows.map(({ values }) => ({ ...values })),
    ]);
    return { ...this.row, ...Object.fromEntries(lines) };
  }

  get holders(): Holder[] {
    return this.rows.size === 0 ? [this.root] : [this.root].concat(...this.rows.values());
  }

  /** What a field's expressions see: the draft's values, or those that it started from. */
  scopeOf(holder: Holder, age: 'values' | 'old' = 'values'): Values {
    const { writing, entity, target, root } = this;
    const seen = (row: Values | null) => row && inScope(writing, entity, row as Row);
    const scope: Values = target
      ? { record: seen(target), before: seen(target), input: root[age] }
      : { record: seen(root[age]), before: seen(root.old) };
    if (holder.within) scope.line = holder[age];
    return scope;
  }

  fail(holder: Holder, field: { name: string; label: string | Message }, fault: FieldFault): void {
    if (this.hasFailed(holder, field)) return;
    const { name, label } = field;
    const [, index] = /\[(\d+)\]/.exec(holder.prefix) ?? [];
    const inLine: Message = (m) => m.complaints.inLine(String(label), Number(index) + 1);
    const subject = index && typeof label === 'string' ? inLine : label;
    this.faults.push(faultOfField(holder.prefix + name, subject, fault));
  }

  hasFailed(holder: Holder, field: Pick<Field, 'name'>): boolean {
    return (
      this.faults.length > 0 &&
      this.faults.some((fault) => fault.field === holder.prefix + field.name)
    );
  }

  isShown(holder: Holder, field: Field, age: 'values' | 'old' = 'values'): Promise<boolean> {
    return holds(this.writing, field.when, this.scopeOf(holder, age));
  }

  accept(given: Record<string, unknown>, source: 'request' | 'derived', holder = this.root): void {
    for (const [name, value] of Object.entries(given)) {
      if (value === undefined || (holder.within && name === 'id')) continue;
      const field = findNamed(holder.fields, name);
      // Rows copied by an expression bring along whatever their own lines hold.
      const isCopied = source === 'derived' && holder.within !== undefined;
      if (isCopied && (!field || field.compute)) continue;
      if (!field) {
        const shortened = name.slice(0, 100);
        this.fail(
          holder,
          { name: shortened, label: `\`${shortened}\`` },
          new FieldFault('UNKNOWN_FIELD', (m) => m.complaints.unknownField),
        );
      } else if (
        source === 'derived' ||
        (this.isAdopted ? isAdoptable(field) : isWritable(field))
      ) {
        holder.given.set(name, source);
        this.assign(holder, field, value, source);
      } else if (!this.isEcho(holder, field, value)) {
        const complaint: Message =
          name === 'state' ? (m) => m.complaints.onlyByTransition : (m) => m.complaints.readOnly;
        this.fail(holder, field, new FieldFault('READ_ONLY', complaint));
      }
    }
  }

  /** Gives new records and rows their defaults, and works out the computed fields. */
  async derive(): Promise<void> {
    for (const { field, within } of derivationOrder(this.root.fields)) {
      for (const holder of within ? (this.rows.get(within) ?? []) : [this.root]) {
        const takesDefault = !holder.old && !holder.given.has(field.name);
        const expression = field.compute ?? (takesDefault ? field.default : undefined);
        if (!expression) continue;
        const applies =
          field.compute !== undefined || !field.when || (await this.isShown(holder, field));
        const value = applies
          ? await resolve(this.writing, expression, this.scopeOf(holder))
          : null;
        const isSlug = typeof value === 'string' && value !== '' && hasSlugDefault(field);
        this.assign(
          holder,
          field,
          isSlug ? await freeSlug(this, holder, field, value) : value,
          'derived',
        );
      }
    }
  }

  /** A row is sent back whole, so a read-only cell that is as it was is no attempt to write it. */
  private isEcho(holder: Holder, field: Field, value: unknown): boolean {
    if (!holder.within || !holder.old) return false;
    const read = readValue(value, field, false);
    return (
      field.virtual === true ||
      (!(read instanceof FieldFault) && unchanged(read, holder.old[field.name]))
    );
  }

  private assign(
    holder: Holder,
    field: Field,
    given: unknown,
    source: 'request' | 'derived',
  ): void {
    const value = field.fields
      ? this.readRows(field, given ?? [], source)
      : readValue(given, field, source === 'derived');
    if (value instanceof FieldFault) this.fail(holder, field, value);
    else holder.values[field.name] = value;
  }

  private readRows(
    field: Field,
    given: unknown,
    source: 'request' | 'derived',
  ): Value | FieldFault {
    const items = readList(given);
    if (items instanceof FieldFault) return items;
    if (!items.every((item): item is Values => isValues(item as Value)))
      return wrongType((m) => m.complaints.rows);
    if (field.compute) return this.computedRows(field, items);
    const unclaimed = new Map(
      (asList(this.root.old?.[field.name]) as Row[]).map((row) => [row.id, row]),
    );
    const olds = items.map((item) => {
      const old = unclaimed.get(own(item, 'id') as string);
      unclaimed.delete(old?.id ?? '');
      return old ?? null;
    });
    const holders = this.setRows(field, olds);
    for (const [index, holder] of holders.entries()) {
      const item = items[index] as Values;
      if (source === 'request' && !holder.old && (own(item, 'id') ?? null) !== null) {
        this.fail(
          holder,
          { name: 'id', label: (m) => m.complaints.thisRow },
          new FieldFault('UNKNOWN_REFERENCE', (m) => m.complaints.unknownRow),
        );
      }
      this.accept(item, source, holder);
    }
    return this.root.values[field.name] ?? [];
  }

  /** A computed row keeps the id of the row in its place, so that equal results are no change. */
  private computedRows(field: Field, items: Values[]): Value {
    const { values, old } = this.root;
    const [present, olds] = [
      asList(values[field.name]) as Row[],
      asList(old?.[field.name]) as Row[],
    ];
    const holders = this.setRows(
      field,
      items.map((_, index) => olds[index] ?? null),
    );
    for (const [index, holder] of holders.entries()) {
      holder.values.id = present[index]?.id ?? (holder.values as Row).id;
      this.accept({ ...blankOf(holder.fields), ...items[index] }, 'derived', holder);
    }
    return values[field.name] ?? [];
  }

  private setRows(field: Field, olds: (Row | null)[]): Holder[] {
    const holders = olds.map((old, index) =>
      this.holder(field.fields ?? [], old, `${field.name}[${index}].`, field),
    );
    for (const { values } of holders) values._owner = this.row.id ?? null;
    this.rows.set(field, holders);
    this.root.values[field.name] = holders.map((holder) => holder.values);
    return holders;
  }

  private holder(fields: Field[], old: Values | null, prefix: string, within?: Field): Holder {
    const values = old ? { ...old } : this.newValues(fields);
    return { fields, values, old, prefix, within, given: new Map() };
  }

  private newValues(fields: Field[]): Values {
    const values = { ...blankOf(fields) };
    values.id = this.writing.app.newId();
    return values;
  }
}

export function markUpdated({ writing, row, root }: Draft): void {
  const old = root.old?.version as Decimal | undefined;
  row.version = Decimal.from((old?.toInteger() ?? 0) + 1);
  row.updatedAt = writing.now;
  row.updatedBy = personOf(writing.actor)?.id ?? null;
}

const blankOf = memoize((fields: Field[]): Values => {
  const stored = storedAmong(fields);
  const blank = blankWith(stored.map(({ name }) => name));
  for (const field of stored) blank[field.name] = emptyValue(field);
  return blank;
});
