import type { Field } from '../model/entity.ts';
import { isAscii, isStorable } from '../values/text.ts';
import { FieldFault, wrongType } from './field-fault.ts';

const ADDRESS =
  /^[^\s\p{Cc}@<>()[\],;:"\\]+@[^\s\p{Cc}@<>()[\],;:"\\.]+(\.[^\s\p{Cc}@<>()[\],;:"\\.]+)*$/u;
const LONGEST_ADDRESS = 254;

export function isEmailAddress(text: string): boolean {
  return text.length <= LONGEST_ADDRESS && ADDRESS.test(text);
}

export function readText(given: unknown): string | null | FieldFault {
  if (typeof given !== 'string') return wrongType((m) => m.complaints.text);
  if (isAscii(given)) return given || null;
  if (!isStorable(given)) return wrongType((m) => m.complaints.storableText);
  return given.normalize('NFC') || null;
}

export function readEmail(given: unknown, field: Field): string | null | FieldFault {
  const text = readText(typeof given === 'string' ? given.trim() : given);
  if (text === null || text instanceof FieldFault) return text;
  if (!isEmailAddress(text)) return wrongType((m) => m.complaints.email);
  // People sign in with theirs, in whatever case they type it.
  return field.builtIn ? text.toLowerCase() : text;
}

export function readUrl(given: unknown): string | null | FieldFault {
  const text = readText(typeof given === 'string' ? given.trim() : given);
  if (text === null || text instanceof FieldFault) return text;
  const isWebAddress = /^https?:\/\/[^\s\p{Cc}]+$/iu.test(text) && URL.canParse(text);
  return isWebAddress ? text : wrongType((m) => m.complaints.url);
}
