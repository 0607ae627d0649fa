import type { JsonValue, LineView } from '../api/records.ts';
import type { Field } from '../model/entity.ts';
import { isValues, own, type Row, type Value } from '../values/value.ts';
import { traitsOf } from './traits.ts';

/** A value as JSON in the form that the API takes: records and files are their ids. */
export function writeValue(value: Value, field: Field): JsonValue {
  if (Array.isArray(value)) return value.map((item) => writeValue(item, field));
  if (value === null) return null;
  if (!isValues(value)) return traitsOf(field).write?.(value, field) ?? (value as JsonValue);
  const row = value as Row;
  if (!field.fields) return row.id;
  const line: LineView = { id: row.id };
  for (const cell of field.fields) {
    const held = own(row, cell.name);
    if (held !== undefined) line[cell.name] = writeValue(held, cell);
  }
  return line;
}
