import { permissionsOf } from '../../core/access/permissions.ts';
import type { ImportPreview } from '../../core/api/transfer.ts';
import { faultInLanguage } from '../../core/errors.ts';
import { traitsOf } from '../../core/fields/traits.ts';
import { fieldText, withWords } from '../../core/values/format.ts';
import type { Context } from '../../engine/context.ts';
import { messagesOf } from '../../engine/context.ts';
import { isFault, readCell } from '../cells/read-cell.ts';
import { isFaulty, type SheetRow, textOf } from '../sheet/sheet.ts';
import { destinationOf } from './destination.ts';
import { type ImportRequest, openMain } from './import.ts';

const SAMPLE_ROWS = 5;
const LONGEST_SHOWN = 200;

/** How a file would be read. No record is looked at. */
export async function previewImport(
  context: Context,
  { into, file, adopt = false }: ImportRequest,
): Promise<ImportPreview> {
  const destination = destinationOf(context, into, adopt);
  const source = await openMain(context, destination, file);
  const { reading, targets, used } = source;
  const rows: SheetRow[] = [];
  for await (const batch of source.rows()) {
    if (rows.push(...batch.slice(0, SAMPLE_ROWS - rows.length)) === SAMPLE_ROWS) break;
  }
  const certain = used.filter(({ name }) => !reading.faults.some(({ field }) => field === name));
  const region = withWords(context.app.model.purpose);
  const sample = rows.map(({ cells }) =>
    reading.columns.map(({ index }) => {
      const text = textOf(cells[index]).slice(0, LONGEST_SHOWN);
      const column = certain.find((it) => it.index === index);
      const value = column ? readCell(cells[index], column.target.field, column.reading) : text;
      if (isFault(value) || (column && isFaulty(cells[index]))) return { text };
      if (column && typeof value === 'string' && traitsOf(column.target.field).cell === 'number')
        return { text, value, shown: fieldText(value, column.target.field, region) };
      const isPlain = value === null || typeof value === 'boolean';
      return { text, value: isPlain ? value : [value].flat().join('; ').slice(0, LONGEST_SHOWN) };
    }),
  );
  const permissions = permissionsOf(context.app.model, context.actor);
  const fields = targets
    .filter(({ name, by, isSettable, isOwner, within, field }) => {
      const grants = permissions.covering(
        destination.entity.name,
        adopt ? 'adopt' : 'import',
        (within ?? field).name,
      );
      return (
        reading.columns.some((it) => it.field === name && isSettable) ||
        (isSettable && !by && (isOwner || grants.length > 0))
      );
    })
    .map(({ name, label, field, within, isOwner }) => ({
      name,
      label,
      required:
        field.required && !field.default && !field.when && !isOwner && within === destination.lines,
    }));
  const faults = reading.faults.map((fault) => faultInLanguage(fault, messagesOf(context.app)));
  return { ...reading, faults, fields, sample };
}
