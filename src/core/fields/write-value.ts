import type { JsonValue, LineView } from '../api/records.ts';
import type { Field } from '../model/entity.ts';
import { Decimal } from '../values/decimal.ts';
import { formatDuration } from '../values/duration.ts';
import { own, type Row, type Value } from '../values/value.ts';

/** A value as JSON in the form that the API takes: records and files are their ids. */
export function writeValue(value: Value, field: Field): JsonValue {
  if (Array.isArray(value)) return value.map((item) => writeValue(item, field));
  if (value instanceof Decimal)
    return field.type === 'integer' ? value.toInteger() : value.toString(field.scale);
  if (typeof value === 'number') return formatDuration(value);
  if (typeof value !== 'object' || value === null) return value;
  const row = value as Row;
  if (!field.fields) return row.id;
  const line: LineView = { id: row.id };
  for (const cell of field.fields) {
    const held = own(row, cell.name);
    if (held !== undefined) line[cell.name] = writeValue(held, cell);
  }
  return line;
}
