import type { FieldView } from '../../core/api/application.ts';
import type { Currencies } from '../../core/api/records.ts';
import { inCurrency } from '../../core/values/localized.ts';
import { own } from '../../core/values/value.ts';

// An amount may take its currency from a field. To show one, make a copy of its field that has the
// currency of the record at hand, and treat that as any other money field.

export function withCurrency(field: FieldView, code: unknown): FieldView {
  return field.currencyPath && typeof code === 'string' && /^[A-Z]{3}$/.test(code)
    ? { ...field, ...inCurrency(code, field.scale) }
    : field;
}

/** A field, and the cells of its lines, in the currencies that came with a record or a preview. */
export function withCurrencies(field: FieldView, currencies: Currencies | undefined): FieldView {
  if (!currencies) return field;
  const cells = field.fields?.map((cell) =>
    withCurrency(cell, own(currencies, `${field.name}.${cell.name}`)),
  );
  return cells ? { ...field, fields: cells } : withCurrency(field, own(currencies, field.name));
}

/** A cell whose currency is another cell of its row. */
export function withRowCurrency(cell: FieldView, cellNamed: (name: string) => unknown): FieldView {
  const [root, name = ''] = cell.currencyPath?.split('.') ?? [];
  return root === 'line' ? withCurrency(cell, cellNamed(name)) : cell;
}
