import { type Fault, fault, invalid, messageOf, refusalOf } from '../../core/errors.ts';
import { memoize } from '../../core/memo.ts';
import type { Message } from '../../core/messages/catalogue.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { getNamed } from '../../core/model/model.ts';
import { caseless } from '../../core/values/text.ts';
import { asList, type Row, unchanged, type Value } from '../../core/values/value.ts';
import { hasTwin } from '../../store/rows.ts';
import { explained } from '../explain/explained.ts';
import type { WriteContext } from './write-context.ts';

/** An entry of a PostgreSQL index holds 2,704 bytes. SQLite keeps to it too, so that its data can move. */
const MOST_UNIQUE_BYTES = 2500;

const uniqueSets = memoize((entity: Entity) => [
  ...entity.fields.filter((field) => field.unique).map((field) => [field]),
  ...entity.unique.map((names) => names.map((name) => getNamed(entity.fields, name))),
]);

/** A value as `unique` compares it. */
export const comparable = ({ ignoreCase }: Field, value: Value | undefined) =>
  ignoreCase ? caseless(String(value)) : String(value);

const linesWithUniqueCells = memoize((entity: Entity) =>
  entity.fields.filter(({ fields }) => fields?.some((cell) => cell.unique)),
);

/** A unique cell is unique among the rows of its own record. */
function repeatedCells(lines: Field, rows: Row[]): Fault[] {
  return (lines.fields ?? [])
    .filter((cell) => cell.unique)
    .flatMap((cell) => {
      const seen = new Set<string>();
      return rows.flatMap((row, index) => {
        const value = row[cell.name];
        if (value === null || seen.size < seen.add(comparable(cell, value)).size) return [];
        const path = `${lines.name}[${index}].${cell.name}`;
        return fault('DUPLICATE', path, (m) => m.records.duplicateCell(cell.label));
      });
    });
}

function requireIndexable(fields: Field[], row: Row): void {
  const sizes = fields.map((field) =>
    // Lower case can take more bytes or fewer, and both forms have an index.
    Math.max(
      Buffer.byteLength(String(row[field.name])),
      Buffer.byteLength(comparable(field, row[field.name])),
    ),
  );
  if (sizes.reduce((sum, size) => sum + size) <= MOST_UNIQUE_BYTES) return;
  const { name, label } = fields[sizes.indexOf(Math.max(...sizes))] as Field;
  const message: Message = (m) => m.records.uniqueTooLong(label, MOST_UNIQUE_BYTES);
  throw invalid([fault('OUT_OF_RANGE', name, message)]);
}

/** Checks unique fields before saving. The unique index would refuse too, but could not name the field. */
export async function requireUnique(
  writing: WriteContext,
  entity: Entity,
  before: Row | null,
  after: Row,
): Promise<void> {
  const isChanged = (field: Field) => !before || !unchanged(before[field.name], after[field.name]);
  const faults: Fault[] = [];
  for (const field of linesWithUniqueCells(entity))
    if (isChanged(field)) faults.push(...repeatedCells(field, asList(after[field.name]) as Row[]));
  for (const fields of uniqueSets(entity)) {
    if (!fields.some(isChanged) || fields.some((field) => after[field.name] === null)) continue;
    requireIndexable(fields, after);
    const isNumber = entity.number && fields.length === 1 && fields[0]?.name === 'number';
    if (isNumber && writing.freeNumbers?.claim(entity, after)) continue;
    if (!(await hasTwin(writing.transaction, entity, fields, after))) continue;
    const labels = fields.map((field) => field.label);
    const message: Message = (m) => m.records.duplicate(entity.label, labels);
    faults.push(...fields.map((field) => fault('DUPLICATE', field.name, message)));
  }
  if (!faults[0]) return;
  const refused = refusalOf('DUPLICATE', messageOf(faults[0]), faults);
  throw await explained(writing, refused, { kind: 'unique', entity, row: after });
}
