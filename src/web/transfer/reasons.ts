import type { FileReading, RowFaults } from '../../core/api/transfer.ts';
import type { Fault } from '../../core/errors.ts';
import { hasCode } from '../api/client.ts';
import { t } from '../messages/catalogue.ts';
import { faultsOf, faultText } from '../messages/faults.ts';
import { words } from '../messages/transfer.ts';

/** Only the server's own message says what is wrong with a file, so it is never left out. */
export function reasonFor(fault: Fault, file?: FileReading): string {
  if (fault.authored || t.language === 'en' || !fault.message)
    return faultText({ ...fault, limit: undefined });
  if (fault.field === 'encoding' && !file) return words().wrongEncoding;
  if (fault.code === 'BAD_REQUEST' || fault.code === 'TOO_LARGE') return fault.message;
  const column = file?.columns.find(
    ({ name, field }) => fault.field && (field === fault.field || name === fault.field),
  );
  const own: Partial<Record<string, string>> = words().faults;
  const text = own[fault.code] ?? faultText(fault);
  return column ? `${column.name}: ${text}` : text;
}

export function failureText(error: unknown): string {
  if (hasCode(error, 'FILE_CHANGED')) return words().fileChanged;
  if (hasCode(error, 'KEY_REUSED')) return words().storedEarlier;
  if (hasCode(error, 'INTERRUPTED')) return words().interrupted;
  return faultsOf(error)
    .map((fault) => reasonFor(fault))
    .join(' ');
}

export const reasonsFor = ({ errors }: RowFaults, file: FileReading) =>
  errors.map((fault) => reasonFor(fault, file)).join(' ');
