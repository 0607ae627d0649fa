import {
  type FileReading,
  guardText,
  type RowFaults,
  unguardText,
} from '../../core/api/transfer.ts';
import type { Fault } from '../../core/errors.ts';
import { hasCode } from '../api/client.ts';
import { t } from '../messages/catalogue.ts';
import { faultsOf, faultText } from '../messages/faults.ts';
import { words } from '../messages/transfer.ts';

/** Only the server's own message says what is wrong with a file, so it is never left out. */
export function reasonFor(fault: Fault, file?: FileReading): string {
  if (fault.authored || t.language === 'en' || !fault.message)
    return faultText({ ...fault, limit: undefined });
  if (fault.code === 'BAD_REQUEST' || fault.code === 'TOO_LARGE') return fault.message;
  const column = file?.columns.find(
    ({ name, field }) => fault.field && (field === fault.field || name === fault.field),
  );
  const text = fault.code === 'AMBIGUOUS' ? words().ambiguous : faultText(fault);
  return column ? `${column.name}: ${text}` : text;
}

export function failureText(error: unknown): string {
  if (hasCode(error, 'FILE_CHANGED')) return words().fileChanged;
  if (hasCode(error, 'INTERRUPTED')) return words().interrupted;
  return faultsOf(error)
    .map((fault) => reasonFor(fault))
    .join(' ');
}

export const reasonsFor = ({ errors }: RowFaults, file: FileReading) =>
  errors.map((fault) => reasonFor(fault, file)).join(' ');

/** The rows as they were, after their line and their reasons. */
export function rowsAsCsv(rows: RowFaults[], file: FileReading): Blob {
  const width = Math.max(0, ...file.columns.map(({ index }) => index + 1));
  const headers = Array.from(
    { length: width },
    (_, at) => file.columns.find(({ index }) => index === at)?.name ?? '',
  );
  const table = [
    [words().line, words().reason, ...headers],
    ...rows.map((row) => [String(row.line), reasonsFor(row, file), ...row.cells]),
  ];
  const cell = (text: string) => {
    const safe = /^-[\d.,]+$/.test(text) || text === 'NULL' ? text : guardText(unguardText(text));
    return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  };
  // A spreadsheet opens the file by its locale's separator.
  const separator = t.language === 'de' ? ';' : ',';
  return new Blob(['\ufeff', ...table.map((row) => `${row.map(cell).join(separator)}\r\n`)], {
    type: 'text/csv',
  });
}
