import { Readable } from 'node:stream';
import type { RecordView } from '../../core/api/records.ts';
import { type ExportFormat, guardText } from '../../core/api/transfer.ts';
import { isNumeric, traitsOf } from '../../core/fields/traits.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Context } from '../../engine/context.ts';
import { exportedFields, exportedRecords, type View } from './records.ts';
import { columnsOf, type ExportColumn, type ExportRow, rowsOf } from './rows.ts';

async function* json(batches: AsyncIterable<RecordView[]>): AsyncGenerator<string> {
  let separator = '\n';
  yield '[';
  for await (const records of batches) {
    if (records.length === 0) continue;
    yield separator + records.map((record) => JSON.stringify(record)).join(',\n');
    separator = ',\n';
  }
  yield '\n]\n';
}

async function* csv(columns: ExportColumn[], batches: AsyncIterable<ExportRow[]>, bom: boolean) {
  const { stringify } = await import('csv-stringify/sync');
  // The library's own guard against formulas would also catch negative numbers.
  const writers = columns.map(
    ({ field }) => traitsOf(field).csvText ?? (isNumeric(field) ? String : guardText),
  );
  const options = { record_delimiter: 'windows', quoted_match: /[\r\n;\t]/ } as const;
  yield stringify([columns.map(({ header }) => header)], { ...options, bom });
  for await (const rows of batches) {
    const guarded = rows.map((row) => row.map((text, at) => text && writers[at]?.(text)));
    yield stringify(guarded, options);
  }
}

/** Refuses before the first byte if the actor may not export, or the view is faulty. */
export async function exportRecords(
  context: Context,
  entity: Entity,
  /** With `bom`, CSV starts with the mark by which Excel knows UTF-8. */
  { format, bom = false, ...view }: View & { format: ExportFormat; bom?: boolean },
): Promise<Readable> {
  const fields = exportedFields(context, entity, view.fields);
  const records = await exportedRecords(context, entity, view, fields);
  if (format === 'json') return Readable.from(json(records), { objectMode: false });
  const columns = columnsOf(context.app.model.entities, entity, fields);
  const rows = rowsOf(context, entity, records, columns);
  if (format === 'csv') return Readable.from(csv(columns, rows, bom), { objectMode: false });
  const { writeXlsx } = await import('./xlsx.ts');
  return writeXlsx(entity.plural, columns, rows, context.app.model.purpose.timezone);
}
