import type { RowFaults } from '../../core/api/transfer.ts';
import { hasCode } from '../api/client.ts';
import { errorText, faultText } from '../messages/faults.ts';
import { words } from '../messages/transfer.ts';

export function failureText(error: unknown): string {
  if (hasCode(error, 'FILE_CHANGED')) return words().fileChanged;
  if (hasCode(error, 'KEY_REUSED')) return words().storedEarlier;
  if (hasCode(error, 'INTERRUPTED')) return words().interrupted;
  return errorText(error);
}

export const reasonsFor = ({ errors }: RowFaults) =>
  errors.map((fault) => faultText(fault)).join(' ');
