import {
  asReadFrom,
  follow,
  type Origin,
  type Origins,
  OWN_RECORD,
  originOf,
  withItem,
} from '../../core/expression/currency-paths.ts';
import { childrenOf, type Node, type Type } from '../../core/expression/tree.ts';
import {
  commonType,
  describeType,
  INTEGER,
  isMoney,
  itemType,
  MIXING_HELP,
  membersOf,
  UNKNOWN_PATH,
} from '../../core/expression/types.ts';
import type { Field } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import { quote, type Span } from '../reporter.ts';
import type { Scope } from './context.ts';

// Checks that an amount is written only to a field of its own currency. The field's currency may
// depend on the values beside it: in `{ invoice: =record, amount: =record.balance }`, the path
// `record.invoice.currency` of the new payment is `record.currency` of the writer.

/** The currency that a field's path stands for, in the terms of the expression that writes it. */
type CurrencyOf = (path: string) => Type;

export interface WrittenValue {
  field: Field;
  value: Node;
  span: Span;
}

const inPath = (currencyPath: string): Type => ({ kind: 'number', scale: 0, currencyPath });

const hasPath = (type: Type) => type.kind === 'number' && type.currencyPath !== undefined;

class AmountCheck {
  constructor(
    private readonly scope: Scope,
    private readonly origins: Origins | undefined = scope.origins,
  ) {}

  private originOf(node: Node): Origin {
    return originOf(this.scope.context.entities, node, this.origins);
  }

  /** Paths that start at `variable` lead through its `values`; the rest are left to `otherwise`. */
  through(variable: string, values: { name: string; value: Node }[], otherwise: CurrencyOf) {
    return (path: string): Type => {
      const [root, first = '', ...rest] = path.split('.');
      const given = root === variable ? findNamed(values, first)?.value : undefined;
      if (!given) return otherwise(path);
      return given.kind === 'literal' && given.value !== null
        ? { kind: 'number', scale: 0, currency: String(given.value) }
        : inPath(follow(this.originOf(given), rest).path);
    };
  }

  value({ field, value, span }: WrittenValue, currencyOf: CurrencyOf): void {
    if (field.fields) this.rows(field.fields, value, span, currencyOf);
    // Where an untyped value is read as a number, it takes the field's currency.
    else if (value.kind !== 'cast') this.amount(field, value.type, span, currencyOf);
  }

  private amount(field: Field, given: Type, span: Span, currencyOf: CurrencyOf): void {
    const { currency, currencyPath } = field;
    if (given.kind !== 'number' || !(currencyPath || hasPath(given))) return;
    const fixed: Type = currency ? { kind: 'number', scale: 0, currency } : INTEGER;
    const wanted = currencyPath ? currencyOf(currencyPath) : fixed;
    // A plain number field would add up amounts of several currencies in its totals.
    if (isMoney(wanted) && commonType(given, wanted)) return;
    const message = `${quote(field.name)} takes ${describeType(wanted)}, but this is ${describeType(given)}.`;
    this.scope.context.reporter.error(span, 'mixed-currencies', message, MIXING_HELP);
  }

  private rows(cells: Field[], node: Node, span: Span, currencyOf: CurrencyOf): void {
    const { entities } = this.scope.context;
    const outsideRow: CurrencyOf = (path) =>
      path.startsWith('line.') ? inPath(UNKNOWN_PATH) : currencyOf(path);
    if (node.kind === 'list' || node.kind === 'append') {
      for (const part of childrenOf(node)) this.rows(cells, part, span, currencyOf);
    } else if (node.kind === 'iterate' && node.body.kind === 'row') {
      const origins = withItem(entities, this.origins, node.variable, node.list);
      new AmountCheck(this.scope, origins).rows(cells, node.body, span, currencyOf);
    } else if (node.kind === 'row') {
      const inRow = this.through('line', node.members, outsideRow);
      for (const { name, value } of node.members) {
        const field = findNamed(cells, name);
        if (field) this.value({ field, value, span }, inRow);
      }
    } else {
      // Rows are copied cell by cell, so a cell that holds a currency comes along.
      const row = itemType(node.type);
      const origin = { ...this.originOf(node), path: 'line' };
      for (const { name, type } of membersOf(row, entities)) {
        const field = findNamed(cells, name);
        const given = asReadFrom(type, row, () => origin);
        const inRow: CurrencyOf = (path) =>
          path.startsWith('line.') ? inPath(path) : currencyOf(path);
        if (field && !field.compute) this.amount(field, given, span, inRow);
      }
    }
  }
}

/** For a field's own `default` or `compute`, which sees the very record that it is for. */
export function checkOwnAmounts(scope: Scope, written: WrittenValue): void {
  new AmountCheck(scope).value(written, inPath);
}

/** For the values that are written together to the record `on`, or given as its transition's input. */
export function checkWrittenAmounts(
  scope: Scope,
  values: WrittenValue[],
  { on = OWN_RECORD, isInput }: { on?: Origin; isInput?: boolean },
): void {
  const check = new AmountCheck(scope);
  const onRecord: CurrencyOf = (path) => {
    const [root, ...names] = path.split('.');
    return inPath(root === 'record' ? follow(on, names).path : UNKNOWN_PATH);
  };
  const given = values.map(({ field, value }) => ({ name: field.name, value }));
  const currencyOf = check.through(isInput ? 'input' : 'record', given, onRecord);
  for (const written of values) check.value(written, currencyOf);
}
