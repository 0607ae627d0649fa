import { typeOfField } from '../../core/expression/types.ts';
import type { Field } from '../../core/model/entity.ts';
import type { Value } from '../../core/values/value.ts';
import type { Dialect } from '../dialect.ts';
import { cellDecoder, columnScale, jsonCell } from '../sql/cells.ts';

/** How to select a field's own column, and to read its value back. */
export function columnReader(
  field: Field,
  dialect: Dialect,
): { sql: string; decode(cell: unknown): Value } {
  const type = typeOfField(field, '');
  return {
    sql: dialect.cell(`"${field.name}"`, type),
    decode:
      type.kind === 'list'
        ? (cell) => jsonCell(cell) as Value[]
        : cellDecoder(type, columnScale(type, dialect)),
  };
}
